#include "bench/eval/given.h"

#include "bench/eval/printed_types.h"
#include "bench/plan/named_parameters.h"
#include "bench/plan/named_types.h"
#include "bench/plan/problems.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

ValueList read_values(const std::string& name, const std::string& text, Dtype dtype) {
  return names_a_file(text) ? ValueList{ArrayFile(text).read(dtype)}
                            : parse_value_list("--" + name, text, dtype);
}

void require_operands(const Operation& operation, const ProblemSelectors& selectors,
                      TextsBy operands) {
  const std::vector<Parameter> bounds = operation.bounds();
  const std::vector<Parameter> needed = needed_bounds(operation);
  std::size_t given = 0;
  for (const Buffer& input : operation.inputs) given += operands.erase(input.name);
  for (const Parameter& bound : needed) given += selectors.parameters.count(bound.name);
  const auto flags = [&](const std::vector<Parameter>& or_else) {
    return bounds.empty() ? flags_text(operation.inputs) : flags_text(or_else);
  };
  if (!operands.empty()) {
    throw UsageError("eval {} takes {}, and no --{}", operation.name, flags(bounds),
                     operands.begin()->first);
  }
  if (given < operation.inputs.size() + needed.size()) {
    throw UsageError("eval {} needs {}", operation.name, flags(needed));
  }
}

void require_claims(const Operation& operation, const TextsBy& claims) {
  const Names flags = claim_flags(operation);
  const auto is_given = [&](const std::string& flag) { return claims.contains(flag); };
  if (claims.empty() || (claims.size() == flags.size() && std::ranges::all_of(flags, is_given)))
    return;
  throw UsageError("a claim for {} is --{}", operation.name, join(flags, " with --"));
}

// The first operand sets the size, and its rows `cols` unless that is named.
Problem problem_of(const Operation& operation, ProblemSelectors selectors, const TextsBy& operands,
                   Notes& notes) {
  if (operation.inputs.empty()) return one_problem(operation, selectors);
  ProblemSelectors of_any_size = selectors;
  std::erase_if(of_any_size.parameters, [&](const auto& named) {
    const Parameter* parameter = operation.parameter(named.first);
    return parameter != nullptr && parameter->is_of_each_input();
  });
  const Problem usual = one_problem(operation, of_any_size);
  const Dtype dtype = operation.inputs_of(usual).front().type;
  const std::string& name = operation.inputs.front().name;
  const std::string& text = operands.at(name);

  Size size{};
  if (names_a_file(text)) {
    size = size_of(ArrayFile(text));
    if (size.has_rows() && !usual.has_rows()) notes.push_back(flattening_note({&operation}));
  } else {
    size.n = read_values(name, text, dtype).words.size();
    if (usual.has_rows()) size.cols = cols_of_list("--" + name, text, dtype);
  }
  if (usual.has_rows() && size.cols)
    selectors.parameters.try_emplace(std::string(kCols), Names{std::to_string(*size.cols)});
  selectors.n = {std::to_string(size.n)};
  return with_input(one_problem(operation, selectors), "");
}

void require_room(const Operation& operation, const Problem& problem, bool has_claim) {
  if (problem.n <= kMostValuesOfEval) return;
  const std::string what =
      operation.inputs.empty() ? "the " + operation.name : "--" + operation.inputs.front().name;
  if (!has_claim) {
    throw UsageError("{} has {}; without a --claim the limit of eval is {}, and check takes more",
                     what, counted(problem.n, "element"), with_commas(kMostValuesOfEval));
  }
  const std::uint64_t needed = bytes_of(operation.inputs_of(problem)) +
                               operation.working_bytes(problem) +
                               3 * bytes_of(operation.outputs_of(problem));
  const std::uint64_t available = available_host_bytes();
  if (needed <= available) return;
  throw UsageError("{} has {}; judging it needs {} MiB, and {} MiB are available", what,
                   counted(problem.n, "element"), with_commas((needed >> 20) + 1),
                   with_commas(available >> 20));
}

Array read_operand(const Operation& operation, const Problem& problem, std::size_t place,
                   const TextsBy& operands) {
  const Extent input = operation.inputs_of(problem)[place];
  const std::string& name = operation.inputs[place].name;
  Array values = read_values(name, operands.at(name), input.type).values;
  if (values.size() == input.length) return values;
  if (values.size() != 1) {
    throw UsageError("--{} has {}, but --{} {} {}", name, counted(values.size(), "element"),
                     operation.inputs.front().name, input.length == problem.n ? "has" : "calls for",
                     with_commas(input.length));
  }
  Array repeated{input.type};
  for (std::uint64_t i = 0; i < input.length; ++i) repeated.append(values.view());
  return repeated;
}

Claim read_claim(const Operation& operation, const Problem& problem, const TextsBy& claims) {
  Claim claim;
  if (claims.empty()) return claim;
  for (const Extent& output : operation.outputs_of(problem)) {
    const std::string flag = claim_flags(operation)[claim.size()];
    const std::size_t length =
        claim.emplace_back(read_values(flag, claims.at(flag), output.type)).values.size();
    // Where bounds stand in place of an input, the length is part of the answer.
    if (length != output.length && problem.bounds().empty()) {
      throw UsageError("--{} has {}, but the right output has {}", flag, counted(length, "element"),
                       with_commas(output.length));
    }
  }
  return claim;
}

}  // namespace

Names claim_flags(const Operation& operation) {
  Names flags;
  for (const Buffer& output : operation.outputs) {
    flags.push_back(flags.empty() ? "claim" : "claim-" + output.name);
  }
  return flags;
}

GivenValues read_given(const Operation& operation, ProblemSelectors selectors,
                       const TextsBy& operands, const TextsBy& claims, Notes& notes) {
  require_operands(operation, selectors, operands);
  require_claims(operation, claims);
  add_types_of_values(operation, operands, claims, selectors, notes);
  GivenValues given{{problem_of(operation, selectors, operands, notes)}};
  const Problem& problem = given.instance.problem;
  require_room(operation, problem, !claims.empty());
  for (std::size_t i = 0; i < operation.inputs.size(); ++i)
    given.instance.inputs.push_back(read_operand(operation, problem, i, operands));
  given.claim = read_claim(operation, problem, claims);
  return given;
}

}  // namespace ulpgate
