#include "bench/exec/schedule.h"

#include <fmt/format.h>

#include <set>
#include <tuple>

#include "bench/exec/conformance.h"
#include "bench/exec/reproduce.h"
#include "bench/exec/same_bits.h"
#include "bench/plan/selection.h"
#include "core/guest.h"
#include "core/text.h"
#include "validate/numbers/random.h"

namespace ulpgate {
namespace {

struct Turn {
  int round;
  std::size_t case_index;
};

std::vector<Turn> turns_of(const std::vector<Case>& cases, const Schedule& schedule) {
  std::vector<Turn> turns;
  std::vector<std::vector<std::size_t>> problems = group_by_problem(cases);
  if (cases.empty()) return turns;
  std::set<std::pair<int, std::size_t>> finished;
  for (const Row& row : schedule.finished) finished.emplace(row.round, row.case_index);
  Random random(cases.front().problem.seed);
  Ftz last_mode = Ftz::off;
  for (int round = 1; round <= schedule.rounds; ++round) {
    random.shuffle(problems);
    for (std::vector<std::size_t>& of_problem : problems) {
      random.shuffle(of_problem);
      // Each device in turn, which keeps its buffers, and each mode, which keeps its worker.
      const auto place = [&](std::size_t i) {
        return std::pair(cases[i].device(), cases[i].on_cpu() && cases[i].mode.ftz != last_mode);
      };
      std::stable_sort(of_problem.begin(), of_problem.end(),
                       [&](std::size_t a, std::size_t b) { return place(a) < place(b); });
      for (const std::size_t i : of_problem) {
        if (cases[i].on_cpu()) last_mode = cases[i].mode.ftz;
        if (!finished.contains({round, i})) turns.push_back({round, i});
      }
    }
  }
  return turns;
}

void remark_on_a_guest(const Guest& guest, bool had_few_lengths, Outcome& outcome) {
  Names remarks;
  if (outcome.timing()) remarks.push_back(guest.remark);
  if (had_few_lengths) {
    remarks.emplace_back("it is compiled for each length, so it met the corpus's values at few");
  }
  if (!outcome.remark.empty()) remarks.push_back(outcome.remark);
  outcome.remark = join(remarks, "; ");
}

class CaseRunner {
 public:
  CaseRunner(Supervisor& supervisor, const Schedule& schedule)
      : supervisor_(&supervisor), budget_(schedule.budget) {
    if (!budget_ && schedule.with_corpus) same_bits_.emplace(supervisor, schedule.cores);
  }

  // `on_corpus` is null for a kernel that conforms.
  Outcome run(const Case& c, int round, const Outcome* on_corpus) {
    const bool barred = on_corpus != nullptr && on_corpus->fails_the_gate(c);
    // An excuse for its answers on the input must not hide this.
    if (barred && (on_corpus->status() == Status::error || !c.caveat().empty())) return *on_corpus;

    const bool timed = budget_ && !barred;
    Reply reply = timed ? time(c, round) : gate(c, same_bits_ && !barred);
    Outcome& outcome = reply.outcome.value();
    if (outcome.is_failure()) {
      if (timed && outcome.status() == Status::error) outcome.fault->phase = Phase::timing;
      add_command(reply, c, supervisor_->timeout());
      return outcome;
    }
    if (barred) return *on_corpus;
    if (on_corpus != nullptr && outcome.status() == Status::pass) outcome.fault = on_corpus->fault;
    return outcome;
  }

 private:
  Reply gate(const Case& c, bool finds_sameness) {
    Reply reply = supervisor_->ask({finds_sameness ? Job::compare_bits : Job::gate, c});
    if (finds_sameness && reply.outcome.value().status() == Status::pass)
      reply.outcome = same_bits_.value().complete(c, *reply.outcome);
    return reply;
  }

  // One call can be slow by chance, so a first sight stands only if it is seen in three processes.
  Reply time(const Case& c, int round) {
    constexpr int kSights = 3;
    Reply best = time_once(c, round);
    for (int sight = 1; sight < kSights && best.is_first_sight; ++sight) {
      Reply next = time_once(c, round);
      if (!next.is_first_sight ||
          next.outcome->timing()->time_ns < best.outcome->timing()->time_ns) {
        best = std::move(next);
      }
    }
    return best;
  }

  Reply time_once(const Case& c, int round) {
    if (c.problem.repeats()) supervisor_->retire_worker();
    std::optional<double>& limit = limits_[{round, name_of(c.problem), c.device(), c.mode.threads}];
    Reply reply = supervisor_->ask({.job = Job::time,
                                    .subject = c,
                                    .budget = budget_.value(),
                                    .round = round,
                                    .limit = limit});
    if (reply.limit) limit = reply.limit;
    return reply;
  }

  Supervisor* supervisor_;
  std::optional<Budget> budget_;
  std::optional<SameBitsTrial> same_bits_;
  std::map<std::tuple<int, std::string, DeviceId, int>, std::optional<double>> limits_;
};

}  // namespace

void run_schedule(const std::vector<Case>& cases, const Schedule& schedule, Supervisor& supervisor,
                  const Observers& observers) {
  const std::vector<Turn> turns = turns_of(cases, schedule);
  Conformance conformance(supervisor);
  const bool with_corpus = schedule.with_corpus || schedule.budget;
  // For the turns of one problem, from this one on.
  const auto try_corpus = [&](std::size_t done) {
    const Problem& problem = cases[turns[done].case_index].problem;
    observers.on_step({"edge corpus", join(words_of(kind_of(problem)), " "), done, turns.size()});
    std::vector<const Case*> rivals;
    for (const Turn turn : std::span(turns).subspan(done)) {
      if (cases[turn.case_index].problem != problem) break;
      rivals.push_back(&cases[turn.case_index]);
    }
    conformance.try_all(rivals);
    // What a process has done before moves a CPU's times, and every round must be alike. A GPU's
    // worker is slow to start, and its samples are cold.
    const auto on_cpu = [](const Case* c) { return c->on_cpu(); };
    if (std::ranges::any_of(rivals, on_cpu)) supervisor.retire_worker();
  };

  // A case that has failed in one round has failed in all.
  std::map<std::size_t, Row> failures;
  for (const Row& row : schedule.finished) {
    if (row.outcome.is_failure()) failures.emplace(row.case_index, row);
  }
  CaseRunner runner(supervisor, schedule);
  const auto row_of = [&](std::size_t i, int round) -> Row {
    if (const auto failed = failures.find(i); failed != failures.end()) {
      return {i, round, failed->second.outcome, failed->second.conforms};
    }
    if (!with_corpus) return {i, round, runner.run(cases[i], round, nullptr)};
    const Outcome* fault = conformance.fault_of(cases[i]);
    if (fault != nullptr && fault->status() == Status::skipped) return {i, round, *fault};
    Outcome outcome = runner.run(cases[i], round, fault);
    if (const auto& guest = cases[i].kernel->guest) {
      remark_on_a_guest(*guest, conformance.had_few_lengths(cases[i]), outcome);
    }
    return {i, round, outcome, fault == nullptr, conformance.greatest_error(cases[i])};
  };
  for (std::size_t done = 0; done < turns.size(); ++done) {
    const auto [round, case_index] = turns[done];
    if (done > 0 && round != turns[done - 1].round) supervisor.retire_worker();
    if (with_corpus && !conformance.is_known_for(cases[case_index])) try_corpus(done);
    const std::string stage =
        schedule.budget ? fmt::format("round {} of {}", round, schedule.rounds) : "inputs";
    observers.on_step({stage, name_of(cases[case_index].problem), done, turns.size()});
    const Row row = row_of(case_index, round);
    if (row.outcome.is_failure()) failures.emplace(case_index, row);
    observers.on_row(row);
  }
  supervisor.retire_worker();
}

}  // namespace ulpgate
