#include "bench/exec/exhaustive.h"

#include <set>

#include <fmt/format.h>

#include "core/text.h"
#include "core/usage_error.h"
#include "validate/operation.h"

namespace ulpgate {
namespace {

// Between two steps of the progress bar.
constexpr std::uint64_t kStretch = std::uint64_t{1} << 26;

// Returns why not, if the worker crashed or hung.
std::optional<std::string> try_together(const std::vector<Swept*>& rivals, Sweep sweep,
                                        Supervisor& supervisor) {
  for (const Swept* rival : rivals) sweep.cases.push_back(rival->subject);
  const Reply reply =
      supervisor.ask({.job = Job::sweep, .subject = sweep.cases.front(), .sweep = sweep});
  if (reply.outcome && !reply.outcome->is_failure()) {
    throw UsageError("cannot try every input: {}", reply.outcome->detail());
  }
  if (reply.outcome) return reply.outcome->detail();
  // After a stray write, the others' answers are not to be trusted either.
  if (reply.retire_worker && rivals.size() > 1) return "one of them did damage";
  for (std::size_t i = 0; i < rivals.size(); ++i) rivals[i]->tally.add(reply.tallies[i]);
  return std::nullopt;
}

// Together, or else one by one.
void try_rivals(const std::vector<Swept*>& running, const Sweep& stretch, Supervisor& supervisor) {
  if (running.size() > 1 && !try_together(running, stretch, supervisor)) return;
  for (Swept* one : running) {
    if (const auto why_not = try_together({one}, stretch, supervisor)) {
      one->tally.damage = fmt::format("{}, among the inputs {:#x} to {:#x}", *why_not,
                                      stretch.begin, stretch.end - 1);
    }
  }
}

// Those of one mode that have not been stopped. Guests go apart, since they get only one thread.
void try_stretch(std::vector<Swept>& swept, Ftz ftz, const Sweep& stretch, Supervisor& supervisor) {
  for (const bool guests : {false, true}) {
    std::vector<Swept*> running;
    for (Swept& one : swept) {
      const bool is_due = one.subject.mode.ftz == ftz && one.tally.damage.empty();
      if (is_due && (one.subject.kernel->guest != nullptr) == guests) running.push_back(&one);
    }
    try_rivals(running, stretch, supervisor);
  }
}

}  // namespace

ExhaustivePlan plan_exhaustive(const std::vector<Case>& cases, const std::vector<Row>& rows) {
  std::vector<bool> can_run(cases.size());
  for (const Row& row : rows) can_run[row.case_index] = row.conforms.has_value();

  ExhaustivePlan plan;
  std::map<std::tuple<std::string, DeviceId, std::string>, std::size_t> position_of;
  std::set<std::tuple<std::size_t, const Kernel*, Ftz>> planned;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    Case c = cases[i];
    c.problem = {c.problem.op, c.problem.types, c.problem.settings};
    if (!operation_named(c.problem.op).elementwise) c.problem = kind_of(c.problem);
    c.mode.threads = 1;
    c.all_threads = false;
    if (!operation_named(c.problem.op).count_inputs(c.problem)) {
      add_once(plan.too_many, c.problem);
    } else if (can_run[i]) {
      const auto [found, is_new] =
          position_of.try_emplace({name_of(c.problem), c.device(), c.mode.isa}, plan.kinds.size());
      if (is_new) plan.kinds.emplace_back();
      if (planned.emplace(found->second, c.kernel, c.mode.ftz).second)
        plan.kinds[found->second].push_back(c);
    }
  }
  return plan;
}

std::vector<Swept> sweep_every_input(const std::vector<Case>& rivals, int threads,
                                     Supervisor& supervisor,
                                     const std::function<void(const Step&)>& on_step) {
  std::vector<Swept> swept;
  swept.reserve(rivals.size());
  for (const Case& c : rivals) swept.push_back({c});
  const Problem& kind = rivals.front().problem;
  const std::uint64_t count = operation_named(kind.op).count_inputs(kind).value();
  std::vector<Ftz> modes;
  for (const Case& c : rivals) add_once(modes, c.mode.ftz);
  const std::size_t stretches = (count + kStretch - 1) / kStretch;
  const std::size_t steps = modes.size() * stretches;
  // A log gets a line for each new stage, so there are eight.
  const std::size_t parts = stretches > 1 ? 8 : 1;
  for (std::size_t step = 0; step < steps; ++step) {
    on_step({fmt::format("every input, part {} of {}", parts * step / steps + 1, parts),
             join(words_of(kind), " "), step, steps});
    const std::uint64_t begin = step % stretches * kStretch;
    try_stretch(swept, modes[step / stretches],
                {.begin = begin, .end = std::min(count, begin + kStretch), .threads = threads},
                supervisor);
  }
  return swept;
}

}  // namespace ulpgate
