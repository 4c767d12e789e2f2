#include "bench/cli/commands.h"
#include "bench/exec/supervisor.h"
#include "bench/input/value_list.h"
#include "bench/output/eval_report.h"
#include "bench/output/terminal.h"
#include "bench/plan/named_types.h"
#include "bench/plan/problems.h"
#include "bench/plan/selection.h"
#include "bench/plan/solvers.h"
#include "core/text.h"
#include "core/usage_error.h"
#include "validate/gate/task.h"

namespace ulpgate {
namespace {

// Every output is held and printed, so `eval` is no place for a benchmark's sizes.
constexpr std::uint64_t kMostValues = std::uint64_t{1} << 20;

void refuse_if_too_long(std::string_view what, std::uint64_t n) {
  if (n <= kMostValues) return;
  throw UsageError("{} has {}; the limit of eval is {}, and check takes more", what,
                   counted(n, "element"), with_commas(kMostValues));
}

Array read_values(std::string_view flag, const std::string& text, Dtype dtype) {
  if (!names_a_file(text)) return parse_value_list(flag, text, dtype);
  const NpyFile file(text);
  refuse_if_too_long(flag, file.n());
  return file.read(dtype);
}

void require_operands(const Operation& operation, const Arguments& arguments) {
  const std::size_t operands = operation.axes().operands;
  const std::string name = operation.name();
  if (operands == 0 && (arguments.x || arguments.y || !arguments.selectors.problem.stop)) {
    throw UsageError("eval {} takes --start, --stop and --step, and no --x", name);
  }
  if (operands == 1 && !arguments.x) throw UsageError("eval {} needs --x", name);
  if (operands == 1 && arguments.y) throw UsageError("eval {} takes --x, and no --y", name);
  if (operands == 2 && (!arguments.x || !arguments.y))
    throw UsageError("eval {} needs --x and --y", name);
}

Problem one_problem(const Operation& operation, const Arguments& arguments) {
  require_operands(operation, arguments);
  const Axes axes = operation.axes();
  ProblemSelectors selectors = arguments.selectors.problem;
  if (axes.operands > 0) selectors.input = {axes.input.all.front()};
  // The order that frameworks and languages use.
  for (const Order order : {Order::numeric, Order::ieee}) {
    if (selectors.order.empty() && contains(axes.order.all, order))
      selectors.order = {name_of(order)};
  }
  for (const auto& values : {arguments.x, arguments.y}) {
    if (selectors.dtype.empty() && values && names_a_file(*values)) {
      selectors.dtype = names_of(NamedTypes({}, {}, {&operation}).dtypes_of(NpyFile(*values)));
    }
  }
  Notes ignored;
  const std::vector<Problem> problems = cross_problems(selectors, {}, ignored);
  if (problems.size() > 1) {
    throw UsageError("eval takes one value for each of --dtype, --to, --order and --direction");
  }
  return problems.front();
}

Instance instance_of(const Operation& operation, const Arguments& arguments) {
  Problem problem = one_problem(operation, arguments);
  if (!arguments.x) {
    refuse_if_too_long("the range", problem.n);
    return operation.generate_instance(problem);
  }
  Array x = read_values("--x", *arguments.x, problem.types.dtype);
  problem.input.clear();
  problem.n = x.size();
  operation.settle(problem);
  if (!arguments.y) return {problem, std::move(x)};
  Array y = read_values("--y", *arguments.y, problem.types.dtype);
  if (y.size() != x.size()) {
    throw UsageError("--y has {}, but --x has {}", counted(y.size(), "element"),
                     with_commas(x.size()));
  }
  return {problem, std::move(x), std::move(y)};
}

Array read_claim(const std::string& text, const Task& task) {
  Array claim = read_values("--claim", text, task.output_type());
  if (claim.size() != task.output_length()) {
    throw UsageError("--claim has {}, but the right output has {}",
                     counted(claim.size(), "element"), with_commas(task.output_length()));
  }
  return claim;
}

std::vector<Case> cases_for(const Problem& problem, const Selectors& selectors,
                            const Devices& devices) {
  SolverSelectors solver = selectors.solver;
  if (solver.threads.empty()) solver.threads = {"1"};
  Notes notes;
  std::vector<Case> cases = cases_of({problem}, solver, devices, notes);
  if (selectors.filter) filter_cases(*selectors.filter, cases);
  for (const std::string& note : notes) print_note(note);
  return cases;
}

}  // namespace

int eval_command(const Arguments& arguments) {
  const Operation& operation = operation_named(arguments.selectors.problem.op.front());
  const Instance instance = instance_of(operation, arguments);
  const Task task(operation, instance);
  const auto claim =
      arguments.claim ? std::optional(read_claim(*arguments.claim, task)) : std::nullopt;

  Supervisor supervisor(arguments.timeout);
  Evaluation evaluation{instance, task.judge().reference()};
  std::vector<Ftz> modes;
  for (const Case& c :
       cases_for(instance.problem, arguments.selectors,
                 supervisor.describe_devices(may_use_gpus(arguments.selectors.solver)))) {
    Reply reply =
        supervisor.ask({.job = Job::gate, .subject = c, .x = instance.x, .y = instance.y});
    evaluation.results.push_back({c.variant(), c.device(), c.mode, c.kernel->options.caveat,
                                  reply.outcome.value(), std::move(reply.output)});
    add_once(modes, c.mode.ftz);
  }
  for (const Ftz ftz : claim ? modes : std::vector<Ftz>{}) {
    const Findings findings = task.judge().judge(claim->view(), ftz);
    evaluation.results.push_back(
        {"claim", std::nullopt, {ftz}, "", Outcome::of_claim(findings, claim->view()), claim});
  }

  (arguments.json ? print_as_json : print_as_text)(evaluation);
  const bool failed = std::any_of(
      evaluation.results.begin(), evaluation.results.end(),
      [](const Evaluated& result) { return result.outcome.is_failure() && result.caveat.empty(); });
  return failed ? kGateFailed : kAllIsWell;
}

}  // namespace ulpgate
