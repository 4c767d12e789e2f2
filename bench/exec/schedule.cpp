#include "bench/exec/schedule.h"

#include <fmt/format.h>

#include <tuple>

#include "bench/exec/reproduce.h"
#include "bench/plan/selection.h"
#include "core/text.h"
#include "validate/gate/corpus.h"
#include "validate/numbers/random.h"

namespace ulpgate {
namespace {

// Sorts the kernels that share a corpus together, so that a worker builds each corpus once.
auto conformance_key(const Case& c) {
  const Problem& p = c.problem;
  return std::tuple(p.op, p.types.dtype, p.types.to, p.order, c.device(), c.kernel, c.mode.isa,
                    c.mode.threads, c.mode.ftz);
}

// How a kernel failed the corpus or why it skipped it; none for one that conforms.
using Conformance = std::map<decltype(conformance_key(Case{})), std::optional<Outcome>>;

struct Turn {
  int round;
  std::size_t case_index;
};

std::vector<Turn> turns_of(const std::vector<Case>& cases, const Schedule& schedule) {
  std::vector<Turn> turns;
  std::vector<std::vector<std::size_t>> problems = group_by_problem(cases);
  if (cases.empty()) return turns;
  Random random(cases.front().problem.seed);
  for (int round = 1; round <= schedule.rounds; ++round) {
    random.shuffle(problems);
    for (std::vector<std::size_t>& of_problem : problems) {
      random.shuffle(of_problem);
      // Each device in turn, or the input would be copied to it again for every case.
      std::stable_sort(of_problem.begin(), of_problem.end(), [&](std::size_t a, std::size_t b) {
        return cases[a].device() < cases[b].device();
      });
      for (const std::size_t i : of_problem) {
        if (!schedule.finished.contains({round, i})) turns.push_back({round, i});
      }
    }
  }
  return turns;
}

Outcome& with_command(Outcome& outcome, std::string_view verb, const Case& c,
                      const Supervisor& supervisor) {
  const bool hung = outcome.detail().starts_with(kHung);
  return outcome.add_detail("reproduce: " + command_for(verb, c) +
                            (hung ? fmt::format(" --timeout {}", supervisor.timeout()) : ""));
}

Conformance try_corpus(const std::vector<Case>& cases, const std::vector<Turn>& turns,
                       Supervisor& supervisor, const Observers& observers) {
  std::map<Conformance::key_type, const Case*> needed;
  for (const Turn turn : turns) {
    needed.emplace(conformance_key(cases[turn.case_index]), &cases[turn.case_index]);
  }
  Conformance conformance;
  for (const auto& [key, c] : needed) {
    observers.on_step({"edge corpus", name_of_kind(c->problem), conformance.size(), needed.size()});
    std::optional<Outcome> failure = supervisor.ask({Job::conform, *c}).outcome;
    if (failure && failure->status() == Status::error)
      with_command(*failure, "check", *c, supervisor);
    if (failure && failure->is_failure()) failure->prefix_detail(kOnTheCorpus);
    conformance.emplace(key, std::move(failure));
  }
  return conformance;
}

Outcome run_case(const Case& c, const std::optional<Outcome>& on_corpus,
                 const std::optional<Budget>& budget, Supervisor& supervisor) {
  const bool barred = on_corpus && !c.kernel->has_caveat();
  if (barred && on_corpus->status() == Status::error) return *on_corpus;

  const bool timed = budget && !barred;
  Outcome outcome =
      supervisor.ask({timed ? Job::time : Job::gate, c, budget.value_or(Budget{})}).outcome.value();
  if (outcome.is_failure()) {
    // What only the many calls of the timing loop bring out, `check` would not.
    const bool needs_timing = timed && (outcome.status() == Status::error ||
                                        outcome.detail().ends_with(kFoundAfterTiming));
    return with_command(outcome, needs_timing ? "run" : "check", c, supervisor);
  }
  if (barred) return *on_corpus;
  if (on_corpus && outcome.status() == Status::pass) outcome.add_detail(on_corpus->detail());
  return outcome;
}

}  // namespace

void run_schedule(const std::vector<Case>& cases, const Schedule& schedule, Supervisor& supervisor,
                  const Observers& observers) {
  const std::vector<Turn> turns = turns_of(cases, schedule);
  const Conformance conformance = try_corpus(cases, turns, supervisor, observers);
  for (std::size_t done = 0; done < turns.size(); ++done) {
    const auto [round, case_index] = turns[done];
    if (done == 0 || round != turns[done - 1].round) supervisor.retire_worker();
    const Case& c = cases[case_index];
    const std::string stage =
        schedule.budget ? fmt::format("round {} of {}", round, schedule.rounds) : "inputs";
    observers.on_step({stage, name_of(c.problem), done, turns.size()});
    const std::optional<Outcome>& on_corpus = conformance.at(conformance_key(c));
    if (on_corpus && on_corpus->status() == Status::skipped) {
      observers.on_row({case_index, round, *on_corpus, std::nullopt});
    } else {
      observers.on_row(
          {case_index, round, run_case(c, on_corpus, schedule.budget, supervisor), !on_corpus});
    }
  }
  supervisor.retire_worker();
}

}  // namespace ulpgate
