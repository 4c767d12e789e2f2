#include "bench/cli/commands.h"
#include "bench/eval/claim.h"
#include "bench/exec/supervisor.h"
#include "bench/output/terminal.h"
#include "bench/plan/selection.h"
#include "bench/plan/solvers.h"
#include "core/text.h"

namespace ulpgate {
namespace {

std::vector<Case> cases_for(const Problem& problem, const Selectors& selectors,
                            const Devices& devices, Notes& notes) {
  SolverSelectors solver = selectors.solver;
  if (solver.threads.empty()) solver.threads = {"1"};
  std::vector<Case> cases = cases_of({problem}, solver, devices, notes);
  if (selectors.filter) filter_cases(*selectors.filter, cases);
  return cases;
}

std::vector<Evaluated> run_variants(const std::vector<Case>& cases, const std::vector<Ftz>& modes,
                                    const Instance& instance, Supervisor& supervisor) {
  // Mode by mode, since each needs a worker of its own.
  std::vector<Reply> replies(cases.size());
  for (const Ftz ftz : modes) {
    for (std::size_t i = 0; i < cases.size(); ++i) {
      if (cases[i].mode.ftz != ftz) continue;
      replies[i] =
          supervisor.ask({.job = Job::gate, .subject = cases[i], .inputs = instance.inputs});
    }
  }
  std::vector<Evaluated> results;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Case& c = cases[i];
    const Outcome& outcome = replies[i].outcome.value();
    results.push_back({c.variant(), c.device(), c.mode, outcome.caveat_of(c), outcome,
                       std::move(replies[i].outputs)});
  }
  return results;
}

}  // namespace

int eval_command(const Arguments& arguments) {
  const Operation& operation = operation_named(arguments.selectors.problem.op.front());
  Notes notes;
  GivenValues given = read_given(operation, arguments.selectors.problem, arguments.operands,
                                 arguments.claims, notes);
  const Task task(operation, std::move(given.instance));
  Supervisor supervisor(arguments.launcher, arguments.timeout);
  const std::vector<Case> cases =
      cases_for(task.problem(), arguments.selectors,
                supervisor.describe_devices(may_use_gpus(arguments.selectors.solver)), notes);
  std::vector<Ftz> modes;
  for (const Case& c : cases) add_once(modes, c.mode.ftz);
  const bool is_long = task.problem().n > kMostValuesOfEval;
  if (is_long) {
    notes.push_back(fmt::format("past {} only the claim is judged; check runs the variants",
                                counted(kMostValuesOfEval, "element")));
  }
  for (const std::string& note : notes) print_note(note);

  Evaluation evaluation{&task, task.references()};
  evaluation.remarks = operation.remarks_on(task.problem(), evaluation.references.front().view());
  if (!is_long) evaluation.results = run_variants(cases, modes, task.instance(), supervisor);
  match_bare_nans(evaluation.references, given.claim);
  for (const Ftz ftz : given.claim.empty() ? std::vector<Ftz>{} : modes) {
    Evaluated& result =
        evaluation.results.emplace_back(judge_claim(task, evaluation.references, given.claim, ftz));
    if (is_long) continue;
    for (const ValueList& claimed : given.claim) result.outputs.push_back(claimed.values);
  }
  if (is_long && arguments.json) evaluation.references.clear();

  (arguments.json ? print_as_json : print_as_text)(evaluation);
  const bool failed = std::any_of(
      evaluation.results.begin(), evaluation.results.end(),
      [](const Evaluated& result) { return result.outcome.is_failure() && result.caveat.empty(); });
  return failed ? kGateFailed : kAllIsWell;
}

}  // namespace ulpgate
