#include "validate/gate/few_lengths.h"

#include <map>

namespace ulpgate {
namespace {

// A kernel is compiled for each number of rows too. Several, so that a leak between them shows.
constexpr std::size_t kFewRows = 3;

void append_repeated(Array& to, ArrayView values, std::uint64_t n) {
  const std::size_t end = to.size() + n;
  while (to.size() < end) to.append(values.slice(0, std::min(values.size(), end - to.size())));
}

// For rows, with the usual value of all else that follows from their length.
Problem problem_at_length(Problem problem, std::uint64_t n) {
  problem.n = n;
  if (!problem.has_rows()) return problem;
  const Operation& operation = operation_named(problem.op);
  std::erase_if(problem.settings, [&](const Setting& setting) {
    return operation.parameter(setting.name)->is_of_each_input();
  });
  problem.n *= kFewRows;
  operation.set(problem, kCols, static_cast<double>(n));
  operation.settle(problem);
  return problem;
}

std::vector<std::uint64_t> few_lengths_up_to(std::uint64_t longest) {
  std::vector<std::uint64_t> lengths(kFewLengths.begin(), kFewLengths.end());
  lengths.push_back(std::max(lengths.back(), longest));
  return lengths;
}

std::vector<Instance> rows_at_few_lengths(const std::vector<Instance>& instances) {
  // The rest of a taller input is more of the same.
  constexpr std::size_t kMostRows = 400;
  const auto cols_of = [](const Instance& instance) { return instance.problem.rows().cols; };
  const auto lengths =
      few_lengths_up_to(cols_of(*std::ranges::max_element(instances, {}, cols_of)));

  std::map<std::pair<std::uint64_t, std::string>, std::pair<Problem, std::vector<ArrayView>>> alike;
  for (const Instance& instance : instances) {
    const auto [count, cols] = instance.problem.rows();
    if (cols == 0) continue;
    const Problem changed =
        problem_at_length(instance.problem, *std::ranges::lower_bound(lengths, cols));
    auto& [problem, rows] = alike[{changed.n, name_of(changed)}];
    problem = changed;
    for (std::size_t r = 0; r < std::min(count, kMostRows); ++r)
      rows.push_back(instance.inputs.front().view().slice(r * cols, cols));
  }

  std::vector<Instance> batches;
  for (const auto& [key, problem_and_rows] : alike) {
    const auto& [problem, rows] = problem_and_rows;
    for (std::size_t first = 0; first < rows.size(); first += kFewRows) {
      Array& x =
          batches.emplace_back(Instance{problem}).inputs.emplace_back(Array{problem.types.dtype});
      for (std::size_t r = first; r < first + kFewRows; ++r)
        append_repeated(x, rows[r % rows.size()], problem.rows().cols);
    }
  }
  return batches;
}

}  // namespace

Instance at_length(const Instance& instance, std::uint64_t n) {
  Instance changed{problem_at_length(instance.problem, n)};
  for (const Array& input : instance.inputs)
    append_repeated(changed.inputs.emplace_back(Array{input.dtype}), input.view(),
                    changed.problem.n);
  return changed;
}

std::vector<Instance> at_few_lengths(const std::vector<Instance>& instances) {
  if (instances.back().problem.has_rows()) return rows_at_few_lengths(instances);
  const std::vector<std::uint64_t> lengths = few_lengths_up_to(instances.back().problem.n);
  std::vector<Instance> changed;
  for (const Instance& instance : instances) {
    const std::uint64_t n = instance.problem.n;
    if (n == 0) continue;
    // A range is cut instead, since a longer one might overflow.
    const auto length = instance.inputs.empty() ? std::ranges::upper_bound(lengths, n) - 1
                                                : std::ranges::lower_bound(lengths, n);
    changed.push_back(at_length(instance, *length));
  }
  return changed;
}

}  // namespace ulpgate
