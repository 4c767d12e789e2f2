#include "bench/exec/schedule.h"

#include <fmt/format.h>

#include <tuple>

#include "bench/exec/reproduce.h"
#include "bench/plan/selection.h"
#include "core/text.h"
#include "validate/numbers/random.h"

namespace ulpgate {
namespace {

// Sorts the kernels that share a corpus together, so that a worker builds each corpus once.
auto conformance_key(const Case& c) {
  return std::tuple(name_of_kind(c.problem), c.device(), c.kernel, c.mode.isa, c.mode.threads,
                    c.mode.ftz);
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

// What only the many calls of the timing loop bring out, `check` would not.
void add_command(Reply& reply, const Case& c, const Supervisor& supervisor) {
  Fault& fault = reply.outcome->fault.value();
  fault.reproduce = command_for(fault.phase == Phase::timing ? "run" : "check", c);
  if (reply.timed_out) fault.reproduce += fmt::format(" --timeout {}", supervisor.timeout());
}

Conformance try_corpus(const std::vector<Case>& cases, const std::vector<Turn>& turns,
                       Supervisor& supervisor, const Observers& observers) {
  std::map<Conformance::key_type, const Case*> needed;
  for (const Turn turn : turns) {
    needed.emplace(conformance_key(cases[turn.case_index]), &cases[turn.case_index]);
  }
  Conformance conformance;
  for (const auto& [key, c] : needed) {
    observers.on_step({"edge corpus", join(words_of(kind_of(c->problem)), " "), conformance.size(),
                       needed.size()});
    Reply reply = supervisor.ask({Job::conform, *c});
    if (reply.outcome && reply.outcome->is_failure()) {
      reply.outcome->fault->phase = Phase::corpus;
      if (reply.outcome->fault->reproduce.empty()) add_command(reply, *c, supervisor);
    }
    conformance.emplace(key, std::move(reply.outcome));
  }
  return conformance;
}

Outcome run_case(const Case& c, const std::optional<Outcome>& on_corpus,
                 const std::optional<Budget>& budget, Supervisor& supervisor) {
  const bool barred = on_corpus && !c.kernel->has_caveat();
  if (barred && on_corpus->status() == Status::error) return *on_corpus;

  const bool timed = budget && !barred;
  Reply reply = supervisor.ask({timed ? Job::time : Job::gate, c, budget.value_or(Budget{})});
  Outcome& outcome = reply.outcome.value();
  if (outcome.is_failure()) {
    if (timed && outcome.status() == Status::error) outcome.fault->phase = Phase::timing;
    add_command(reply, c, supervisor);
    return outcome;
  }
  if (barred) return *on_corpus;
  if (on_corpus && outcome.status() == Status::pass) outcome.fault = on_corpus->fault;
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
