#include "validate/gate/corpus.h"

namespace ulpgate {

Corpus::Corpus(const Problem& kind) : kind_(kind) {
  const Operation& operation = operation_named(kind.op);
  std::vector<Instance> instances = operation.edge_corpus(kind);
  tasks_.reserve(instances.size());
  for (Instance& instance : instances) tasks_.emplace_back(operation, std::move(instance));
}

std::optional<CorpusFailure> Corpus::try_kernel(Gate& gate, const Kernel& kernel,
                                                const Mode& mode) const {
  gate.select(kernel, mode);
  gate.run_canary();
  for (const bool aligned : {true, false}) {
    // Unaligned, every third input is enough to meet each length at several offsets.
    const std::size_t stride = aligned ? 1 : 3;
    for (std::size_t i = 0; i < tasks_.size(); i += stride) {
      const Task& task = tasks_[i];
      if (!kernel.solves(task.problem())) continue;
      const Skew skew{{1 + i % 7, i % 4, i % 11, i % 13}, {i % 5, i % 17, i % 19, i % 8}};
      gate.load(task, aligned ? Skew{} : skew);
      Verdict verdict = gate.attempt();
      if (verdict.failed) return CorpusFailure{std::move(*verdict.failed), &task, aligned};
    }
  }
  return std::nullopt;
}

std::optional<Failed> try_kernel_at_length(Gate& gate, const Kernel& kernel, const Mode& mode,
                                           const Problem& problem) {
  // A fault that strikes now and then needs more calls than a short budget gives a long input.
  constexpr int kMostCalls = 8;
  constexpr double kEnoughSeconds = 0.01;
  gate.select(kernel, mode);
  gate.run_canary();
  const Operation& operation = operation_named(problem.op);
  for (const Recipe& recipe : operation.corpus_at(problem)) {
    const Task task(operation, recipe(), Use::seldom);
    gate.load(task);
    double fastest = kEnoughSeconds;
    for (int call = 0; call < kMostCalls && call * fastest < kEnoughSeconds; ++call) {
      Verdict verdict = gate.attempt();
      if (verdict.failed) return std::move(verdict.failed);
      fastest = std::min(fastest, verdict.passed->elapsed().seconds);
    }
  }
  return std::nullopt;
}

}  // namespace ulpgate
