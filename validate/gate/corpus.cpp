#include "validate/gate/corpus.h"

#include <chrono>
#include <map>

#include "validate/gate/few_lengths.h"

namespace ulpgate {
namespace {

std::optional<CorpusFailure> try_each_alone(Gate& gate, std::span<const Trial> trials,
                                            bool aligned) {
  for (const Trial& trial : trials) {
    gate.load(*trial.task, trial.skew);
    Verdict verdict = gate.attempt();
    if (verdict.failed) return CorpusFailure{std::move(*verdict.failed), trial.task, aligned};
  }
  return std::nullopt;
}

// In two batches, so that neighbours get opposite poisons, as they do one at a time.
std::optional<CorpusFailure> try_together(Gate& gate, std::span<const Trial> trials) {
  for (const std::size_t first : {0U, 1U}) {
    std::vector<Trial> batch;
    for (std::size_t i = first; i < trials.size(); i += 2) batch.push_back(trials[i]);
    gate.load_apart(batch);
    Verdict verdict = gate.attempt();
    if (verdict.failed) return CorpusFailure{*verdict.failed, batch[verdict.call].task, false};
  }
  return std::nullopt;
}

// By how much the first call on the task is slower than the next, or 0 if by too little to tell.
double seconds_to_compile(Gate& gate, const Task& task) {
  constexpr double kNoticeable = 0.05;
  gate.load(task);
  const auto time_a_call = [&] {
    const auto start = std::chrono::steady_clock::now();
    gate.attempt();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  // Or making them would count.
  static_cast<void>(task.judge_of(0));
  const double first = time_a_call();
  if (first < kNoticeable) return 0;
  const double next = time_a_call();
  return first > 2 * next + kNoticeable ? first - next : 0;
}

}  // namespace

Corpus::Corpus(const Problem& kind, Lengths lengths) : kind_(kind) {
  const Operation& operation = operation_named(kind.op);
  std::vector<Instance> instances = operation.edge_corpus(kind);
  if (lengths == Lengths::few) instances = at_few_lengths(instances);
  tasks_.reserve(instances.size());
  for (Instance& instance : instances) tasks_.emplace_back(operation, std::move(instance));
}

std::optional<CorpusFailure> Corpus::try_kernel(Gate& gate, const Kernel& kernel,
                                                const Mode& mode) const {
  const auto start = [&] {
    gate.select(kernel, mode);
    gate.run_canary();
  };
  start();
  for (const bool aligned : {true, false}) {
    std::vector<Trial> trials;
    // Unaligned, every third input is enough to meet each length at several offsets.
    for (std::size_t i = 0; i < tasks_.size(); i += aligned ? 1 : 3) {
      if (!kernel.solves(tasks_[i].problem())) continue;
      const Skew skew{{1 + i % 7, i % 4, i % 11, i % 13}, {i % 5, i % 17, i % 19, i % 8}};
      trials.push_back({&tasks_[i], aligned ? Skew{} : skew});
    }
    for (std::span<const Trial> left = trials; !left.empty();) {
      const std::span<const Trial> some = left.first(gate.longest_check(left));
      left = left.subspan(some.size());
      std::optional<CorpusFailure> together;
      if (some.size() > 1) {
        together = try_together(gate, some);
        if (!together) continue;
        // Alone, the calls show which is the first to fail, and whose a stray write is.
        start();
      }
      if (auto alone = try_each_alone(gate, some, aligned)) return alone;
      if (together) return together;
    }
  }
  return std::nullopt;
}

bool Corpus::is_compiled_for_each_length(Gate& gate, const Kernel& kernel, const Mode& mode) const {
  std::map<std::uint64_t, const Task*> of_each_length;
  for (const Task& task : tasks_) {
    if (kernel.solves(task.problem())) of_each_length.emplace(task.problem().n, &task);
  }
  if (of_each_length.empty()) return false;
  gate.select(kernel, mode);
  gate.run_canary();
  // These come first, since they will be needed anyway if the answer is yes.
  const auto compiles_at = [&](std::uint64_t n) {
    const Instance& longest = of_each_length.rbegin()->second->instance();
    return seconds_to_compile(gate, Task(operation_named(kind_.op), at_length(longest, n))) > 0;
  };
  if (std::ranges::all_of(kFewLengths, compiles_at)) return true;

  // It may have had those in a cache on disk. A few special lengths are no reason yet.
  constexpr int kSpecialLengths = 3;
  constexpr double kPatienceSeconds = 5;
  int compilations = 0;
  double seconds = 0;
  return std::ranges::any_of(of_each_length, [&](const auto& length_and_task) {
    const double more = seconds_to_compile(gate, *length_and_task.second);
    compilations += more > 0 ? 1 : 0;
    seconds += more;
    return compilations > kSpecialLengths && seconds > kPatienceSeconds;
  });
}

std::optional<Failed> try_kernel_at_length(Gate& gate, const Kernel& kernel, const Mode& mode,
                                           const Problem& problem) {
  // A fault that strikes now and then needs more calls than a short budget gives a long input.
  constexpr int kMostCalls = 8;
  constexpr double kEnoughSeconds = 0.01;
  // A GPU makes an output far faster than it can be fetched and judged.
  constexpr double kMostBytesPerSecond = 25e9;
  gate.select(kernel, mode);
  gate.run_canary();
  const Operation& operation = operation_named(problem.op);
  for (const Recipe& recipe : operation.corpus_at(problem)) {
    const Task task(operation, recipe(), Use::seldom);
    gate.load(task);
    double fastest = kEnoughSeconds;
    const double least = static_cast<double>(task.bytes()) / kMostBytesPerSecond;
    for (int call = 0; call < kMostCalls && call * std::max(fastest, least) < kEnoughSeconds;
         ++call) {
      Verdict verdict = gate.attempt();
      if (verdict.failed) return std::move(verdict.failed);
      fastest = std::min(fastest, verdict.passed->elapsed().seconds);
    }
  }
  return std::nullopt;
}

}  // namespace ulpgate
