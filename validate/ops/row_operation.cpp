#include "validate/ops/row_operation.h"

#include "core/text.h"
#include "core/usage_error.h"
#include "validate/numbers/rank.h"
#include "validate/numbers/value_text.h"
#include "validate/ops/long_inputs.h"
#include "validate/ops/row_inputs.h"

namespace ulpgate {
namespace {

Declaration with_rows(Declaration declaration) {
  declaration.families = row_families();
  declaration.parameters.push_back({.name = std::string(kCols),
                                    .kind = ParameterKind::count,
                                    .role = Role::varied,
                                    .help = "The length of a row, if --n or the file gives none"});
  return declaration;
}

}  // namespace

RowOperation::RowOperation(Declaration declaration)
    : Operation(with_rows(std::move(declaration))) {}

void RowOperation::settle(Problem& problem) const {
  const Rows rows = problem.rows();
  if (rows.count * rows.cols != problem.n) {
    throw UsageError("{} do not make whole rows of {}", counted(problem.n, "element"),
                     with_commas(rows.cols));
  }
  if (rows.cols == 0 && name != Sum::name) {
    throw UsageError("{} needs at least one element in a row, and its input is empty", name);
  }
  set(problem, kCols, static_cast<double>(rows.cols));
}

Array RowOperation::generate(const Problem& problem, std::size_t /*input*/) const {
  return generate_rows(problem.input, problem.types.dtype, problem.rows(), problem.seed);
}

std::vector<Instance> RowOperation::corpus(const Problem& kind) const {
  std::vector<Instance> instances;
  for (auto& [x, cols] : row_corpus(kind.types.dtype)) {
    if (cols == 0 && name != Sum::name) continue;
    Instance& instance = instances.emplace_back(Instance{kind});
    instance.problem.n = x.size();
    set(instance.problem, kCols, static_cast<double>(cols));
    instance.inputs.push_back(std::move(x));
  }
  return instances;
}

std::vector<Recipe> RowOperation::corpus_at(const Problem& problem) const {
  std::vector<Recipe> recipes;
  const Rows rows = problem.rows();
  for (std::size_t first = 0; rows.count > 0 && first < kHardestRows; first += rows.count) {
    recipes.push_back(
        recipe_for(problem, [=] { return hard_rows(problem.types.dtype, rows, first); }));
  }
  return recipes;
}

Problem RowOperation::shaped(Dtype dtype, const std::string& input, Rows rows) const {
  Problem problem{name, {dtype}, {}, input, rows.count * rows.cols};
  for (const Parameter& parameter : parameters) {
    if (!parameter.is_of_each_input())
      set(problem, parameter.name, parameter.defaults_in({dtype}).back());
  }
  set(problem, kCols, static_cast<double>(rows.cols));
  return problem;
}

std::uint64_t RowOperation::bytes_to_generate(const Problem& problem) const {
  const bool sorts = problem.input == "sorted" || problem.input == "reversed";
  return sorts ? 16 * problem.n + bytes_of(inputs_of(problem)) : 0;
}

std::string row_text(Operand x, Rows rows, std::size_t row) {
  constexpr std::size_t kMostShown = 8;
  const ArrayView values = x.values.slice(row * rows.cols, rows.cols);
  const Dtype dtype = values.dtype();
  const std::string which = rows.count == 1 ? "the row" : fmt::format("row {}", row);
  if (values.size() <= kMostShown) {
    Names texts;
    for (std::size_t i = 0; i < values.size(); ++i) texts.push_back(decimal_text(dtype, values[i]));
    return fmt::format("{} [{}]", which, join(texts));
  }
  const auto precedes = [&](std::uint64_t a, std::uint64_t b) {
    return rank_of(format_of(dtype), a, {Order::numeric}) <
           rank_of(format_of(dtype), b, {Order::numeric});
  };
  std::uint64_t least = values[0];
  std::uint64_t greatest = least;
  for (std::size_t i = 1; i < values.size(); ++i) {
    least = std::min(least, values[i], precedes);
    greatest = std::max(greatest, values[i], precedes);
  }
  return fmt::format("{}, {} from {} to {}", which, counted(values.size(), "element"),
                     decimal_text(dtype, least), decimal_text(dtype, greatest));
}

}  // namespace ulpgate
