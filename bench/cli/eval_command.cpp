#include "bench/cli/commands.h"
#include "bench/exec/supervisor.h"
#include "bench/input/value_list.h"
#include "bench/output/eval_report.h"
#include "bench/output/terminal.h"
#include "bench/plan/named_parameters.h"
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
  const ArrayFile file(text);
  refuse_if_too_long(flag, file.n());
  return file.read(dtype);
}

void require_operands(const Operation& operation, const Arguments& arguments) {
  const std::vector<Parameter> bounds = operation.bounds();
  const std::string wanted = bounds.empty() ? flags_text(operation.inputs) : flags_text(bounds);
  std::map<std::string, std::string> others = arguments.operands;
  std::size_t given = 0;
  for (const Buffer& input : operation.inputs) given += others.erase(input.name);
  for (const Parameter& bound : bounds)
    given += arguments.selectors.problem.parameters.count(bound.name);
  if (!others.empty()) {
    throw UsageError("eval {} takes {}, and no --{}", operation.name, wanted,
                     others.begin()->first);
  }
  if (given < operation.inputs.size() + bounds.size()) {
    throw UsageError("eval {} needs {}", operation.name, wanted);
  }
}

ProblemSelectors selectors_for(const Operation& operation, const Arguments& arguments) {
  require_operands(operation, arguments);
  ProblemSelectors selectors = arguments.selectors.problem;
  for (const Buffer& input : operation.inputs) {
    const std::string& values = arguments.operands.at(input.name);
    if (selectors.dtype.empty() && !input.type && names_a_file(values)) {
      selectors.dtype = names_of(NamedTypes({}, {}, {&operation}).dtypes_of(ArrayFile(values)));
    }
  }
  return selectors;
}

// The first operand sets the size, and its rows `cols` unless that is named.
Instance with_first_operand(const Operation& operation, const Arguments& arguments) {
  ProblemSelectors selectors = selectors_for(operation, arguments);
  if (operation.inputs.empty()) return {one_problem(operation, selectors)};
  ProblemSelectors of_any_size = selectors;
  std::erase_if(of_any_size.parameters, [&](const auto& named) {
    const Parameter* parameter = operation.parameter(named.first);
    return parameter != nullptr && parameter->is_of_each_input();
  });
  const Problem usual = one_problem(operation, of_any_size);
  const std::string flag = "--" + operation.inputs.front().name;
  const std::string& text = arguments.operands.at(operation.inputs.front().name);
  Array values = read_values(flag, text, operation.inputs_of(usual).front().type);

  if (usual.has_rows()) {
    const std::optional<std::uint64_t> cols =
        names_a_file(text) ? size_of(ArrayFile(text)).cols : cols_of_list(flag, text, values.dtype);
    if (cols) selectors.parameters.try_emplace(std::string(kCols), Names{std::to_string(*cols)});
  } else if (names_a_file(text) && size_of(ArrayFile(text)).has_rows()) {
    print_note(flattening_note({&operation}));
  }
  selectors.n = {std::to_string(values.size())};
  Instance instance{with_input(one_problem(operation, selectors), "")};
  instance.inputs.push_back(std::move(values));
  return instance;
}

Instance given_instance(const Operation& operation, const Arguments& arguments) {
  Instance instance = with_first_operand(operation, arguments);
  const Problem& problem = instance.problem;
  if (operation.inputs.empty()) refuse_if_too_long("the " + operation.name, problem.n);
  for (std::size_t i = 1; i < operation.inputs.size(); ++i) {
    const Extent input = operation.inputs_of(problem)[i];
    const std::string& name = operation.inputs[i].name;
    const Array& values = instance.inputs.emplace_back(
        read_values("--" + name, arguments.operands.at(name), input.type));
    if (values.size() != input.length) {
      throw UsageError("--{} has {}, but --{} {} {}", name, counted(values.size(), "element"),
                       operation.inputs.front().name,
                       input.length == problem.n ? "has" : "calls for", with_commas(input.length));
    }
  }
  return instance;
}

// One for each output, or none.
std::vector<Array> read_claims(const Operation& operation, const Arguments& arguments,
                               const Task& task) {
  if (arguments.claims.empty()) return {};
  const Names flags = claim_flags(operation);
  const auto is_given = [&](const std::string& flag) { return arguments.claims.contains(flag); };
  if (arguments.claims.size() != flags.size() ||
      !std::all_of(flags.begin(), flags.end(), is_given)) {
    throw UsageError("a claim for {} is --{}", operation.name, join(flags, " with --"));
  }
  std::vector<Array> claims;
  for (const Extent& output : task.outputs()) {
    const std::string& flag = flags[claims.size()];
    claims.push_back(read_values("--" + flag, arguments.claims.at(flag), output.type));
    if (claims.back().size() != output.length) {
      throw UsageError("--{} has {}, but the right output has {}", flag,
                       counted(claims.back().size(), "element"), with_commas(output.length));
    }
  }
  return claims;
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
  const Instance instance = given_instance(operation, arguments);
  const Task task(operation, instance);
  const std::vector<Array> claims = read_claims(operation, arguments, task);

  Supervisor supervisor(arguments.launcher, arguments.timeout);
  Evaluation evaluation{&task, task.references()};
  const std::vector<Case> cases =
      cases_for(instance.problem, arguments.selectors,
                supervisor.describe_devices(may_use_gpus(arguments.selectors.solver)));
  std::vector<Ftz> modes;
  for (const Case& c : cases) add_once(modes, c.mode.ftz);
  // Mode by mode, since each needs a worker of its own.
  std::vector<Reply> replies(cases.size());
  for (const Ftz ftz : modes) {
    for (std::size_t i = 0; i < cases.size(); ++i) {
      if (cases[i].mode.ftz != ftz) continue;
      replies[i] =
          supervisor.ask({.job = Job::gate, .subject = cases[i], .inputs = instance.inputs});
    }
  }
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Case& c = cases[i];
    const Outcome& outcome = replies[i].outcome.value();
    evaluation.results.push_back({c.variant(), c.device(), c.mode, outcome.caveat_of(c), outcome,
                                  std::move(replies[i].outputs)});
  }
  for (const Ftz ftz : claims.empty() ? std::vector<Ftz>{} : modes) {
    const Findings findings = task.judge(views_of(claims), ftz);
    evaluation.results.push_back(
        {"claim", std::nullopt, {ftz}, "", Outcome::of_claim(task, findings), claims});
  }

  (arguments.json ? print_as_json : print_as_text)(evaluation);
  const bool failed = std::any_of(
      evaluation.results.begin(), evaluation.results.end(),
      [](const Evaluated& result) { return result.outcome.is_failure() && result.caveat.empty(); });
  return failed ? kGateFailed : kAllIsWell;
}

}  // namespace ulpgate
