#include "bench/exec/timed_calls.h"

#include <limits>
#include <sstream>

#include "bench/exec/reproduce.h"
#include "bench/exec/statistics.h"
#include "bench/exec/turns.h"
#include "bench/input/content_hash.h"
#include "core/text.h"
#include "validate/gate/digest.h"

namespace ulpgate {
namespace {

// Ends the timing of a case.
struct Rejected : std::exception {
  explicit Rejected(Outcome why) : outcome(std::move(why)) {}
  Outcome outcome;
};

// No two cases, rounds or seeds of a run share one, so no kernel is timed on values that it knows.
std::uint64_t stream_of(const Request& request) {
  const Case& c = request.subject;
  std::stringstream text;
  text << name_of(c) << ' ' << name_of(c.device()) << ' ' << c.problem.seed << ' ' << request.round;
  return scramble(std::stoull(content_hash(text), nullptr, 16));
}

// For a user's file or bounds, the usual family at the same length.
Problem family_of(const Problem& problem) {
  if (!problem.repeats()) return problem;
  return with_input(problem, operation_named(problem.op).default_families.front());
}

class JudgedCalls {
 public:
  JudgedCalls(Gate& gate, const Task& own, const Request& request)
      : gate_(&gate), own_(&own), case_(request.subject), next_seed_(stream_of(request)) {}

  [[nodiscard]] std::size_t longest_batch() const {
    if (case_.kernel->guest) return 1;
    return gate_->longest_batch(*own_,
                                case_.kernel->scratch_bytes(case_.problem, case_.mode.threads));
  }

  // Of the first output on the case's own input.
  [[nodiscard]] const std::string& digest() const { return digest_; }

  Passed on_own_input(std::size_t calls, Purpose purpose, Phase phase) {
    gate_->load(std::vector(calls, own_));
    const Verdict verdict = gate_->attempt(purpose, [this](const Views& written) {
      if (digest_.empty()) digest_ = digest_of(*own_, written);
    });
    if (verdict.failed) reject(*verdict.failed, phase, case_.problem);
    return *verdict.passed;
  }

  Passed on_new_values(std::size_t calls) {
    load_new_values(calls);
    const Verdict verdict = gate_->attempt(Purpose::sample);
    if (verdict.failed) reject(*verdict.failed, Phase::timing, tasks_[verdict.call].problem());
    return *verdict.passed;
  }

  // These values are not the user's, so a kernel with a caveat may be wrong on them.
  void warm_up(Purpose purpose) {
    load_new_values(1);
    call_to_warm_up(purpose);
  }

  // A compiler may take the first call's parameters for constants, and compile again for others.
  // An allocator takes some ten calls to stop asking for new pages, and the threads of a new pool
  // spin for 0.1 s.
  void settle_a_guest() {
    if (!case_.kernel->guest) return;
    constexpr int kCalls = 16;
    constexpr double kLongest = 0.2;
    warm_up(Purpose::check);
    const double until = wall_seconds() + kLongest;
    for (int call = 0; (call < kCalls || case_.mode.threads > 1) && wall_seconds() < until;
         ++call) {
      call_to_warm_up(Purpose::check);
    }
  }

 private:
  void call_to_warm_up(Purpose purpose) {
    const Verdict verdict = gate_->attempt(purpose);
    if (verdict.failed && (case_.caveat().empty() || !verdict.failed->damage.empty())) {
      reject(*verdict.failed, Phase::input, tasks_.front().problem());
    }
  }

  void load_new_values(std::size_t calls) {
    const Operation& operation = operation_named(family_.op);
    tasks_.clear();
    tasks_.reserve(calls);
    std::vector<const Task*> batch;
    while (batch.size() < calls) {
      family_.seed = next_seed_++;
      batch.push_back(
          &tasks_.emplace_back(operation, operation.generate_instance(family_), Use::seldom));
    }
    gate_->load(batch);
  }

  // With the call's own seed, the command starts on the very input that failed.
  [[noreturn]] void reject(const Failed& failed, Phase phase, const Problem& problem) const {
    Outcome outcome = Outcome::mismatch(failed);
    Case culprit = case_;
    culprit.problem = problem;
    outcome.fault->phase = phase;
    outcome.fault->reproduce = command_for(phase == Phase::timing ? "run" : "check", culprit);
    throw Rejected(std::move(outcome));
  }

  Gate* gate_;
  const Task* own_;
  Case case_;
  Problem family_ = family_of(case_.problem);
  std::uint64_t next_seed_;
  std::vector<Task> tasks_;
  std::string digest_;
};

Outcome outcome_of(const Passed& first, const std::string& digest, Samples samples,
                   const Task& task, const Request& request) {
  const double seconds = median(samples.seconds);
  Timing timing{
      .time_ns = 1e9 * seconds,
      .noise = (quantile(samples.seconds, 0.75) - quantile(samples.seconds, 0.25)) / seconds,
      .samples = samples.seconds.size(),
      .items_per_s = static_cast<double>(task.problem().n) / seconds,
      .bytes_per_s = static_cast<double>(task.bytes()) / seconds,
      .limit_frac = request.limit.value() / seconds,
      .throttled = samples.throttled};
  constexpr double kNoticeable = 0.2;
  if (samples.extra_cores > kNoticeable) {
    const int offered = request.subject.mode.threads;
    timing.cores = offered + samples.extra_cores;
    samples.remarks.push_back(
        fmt::format("it kept {:.1f} cores busy where it was offered {}, so it cannot win here",
                    *timing.cores, offered));
  }
  Outcome outcome = Outcome::timed(first, digest, timing);
  outcome.remark = join(samples.remarks, "; ");
  return outcome;
}

Samples samples_of(const Sampler& sampler, const Task& own, const Request& request) {
  // To take turns, both builds must hold their buffers at once.
  constexpr std::uint64_t kMostBytesInTurns = std::uint64_t{64} << 20;
  const Case& c = request.subject;
  const bool takes_turns = c.on_cpu() && own.bytes() <= kMostBytesInTurns;
  return take_samples(takes_turns ? taking_turns(sampler, c.mode.threads == 1) : sampler,
                      request.budget);
}

Reply time_a_family(JudgedCalls& calls, const Task& own, const Request& request) {
  const Passed first = calls.on_own_input(1, Purpose::check, Phase::input);
  calls.settle_a_guest();
  const Sampler sampler{[&](std::size_t count) { return calls.on_new_values(count).elapsed(); },
                        calls.longest_batch()};
  return {outcome_of(first, calls.digest(), samples_of(sampler, own, request), own, request)};
}

Reply time_repeats(JudgedCalls& calls, const Task& own, const Request& request) {
  calls.warm_up(Purpose::check);
  calls.settle_a_guest();
  calls.warm_up(Purpose::sample);
  const Passed first = calls.on_own_input(1, Purpose::sample, Phase::input);
  const Sampler sampler{
      [&](std::size_t count) {
        return calls.on_own_input(count, Purpose::sample, Phase::timing).elapsed();
      },
      calls.longest_batch()};
  const Samples repeats = samples_of(sampler, own, request);

  // A lone call is noisy, and overlaps with no other.
  constexpr double kFarSlower = 1.5;
  constexpr double kLoneCallSeconds = 2e-7;
  const double seconds = median(repeats.seconds);
  if (first.elapsed().seconds <= kFarSlower * seconds + kLoneCallSeconds) {
    return {outcome_of(first, calls.digest(), repeats, own, request)};
  }
  Samples first_sight = summarise({first.elapsed()});
  first_sight.remarks.push_back(fmt::format(
      "this is the time of the first call on the input; its repeats were {:.1f} times as fast",
      first.elapsed().seconds / seconds));
  return {.outcome = outcome_of(first, calls.digest(), first_sight, own, request),
          .is_first_sight = true};
}

}  // namespace

double measure_limit(Gate& gate, const Task& task, const std::vector<detail::ErasedKernel>& loops,
                     Budget budget) {
  double limit = std::numeric_limits<double>::max();
  for (const detail::ErasedKernel& loop : loops) {
    const Sampler sampler{[&](std::size_t count) {
                            gate.load(std::vector(count, &task));
                            return gate.call_unjudged(loop, Purpose::sample);
                          },
                          gate.longest_batch(task, 0)};
    // As a kernel has had, and a GPU needs to load the code.
    gate.load(task);
    gate.call_unjudged(loop, Purpose::check);
    limit = std::min(limit,
                     median(take_samples(sampler, {budget.seconds / 8, budget.samples}).seconds));
  }
  return limit;
}

Reply time_case(Gate& gate, const Task& own, const Request& request) {
  JudgedCalls calls(gate, own, request);
  try {
    if (own.problem().repeats()) return time_repeats(calls, own, request);
    return time_a_family(calls, own, request);
  } catch (const Rejected& rejected) {
    return {rejected.outcome};
  }
}

}  // namespace ulpgate
