#include "validate/gate/few_lengths.h"

namespace ulpgate {
namespace {

// A kernel is compiled for each number of rows too, so they go one at a time.
std::vector<Instance> row_by_row(const std::vector<Instance>& instances) {
  constexpr std::size_t kMostRows = 400;
  std::vector<Instance> rows;
  for (const Instance& instance : instances) {
    const std::size_t count = std::min(instance.problem.rows().count, kMostRows);
    for (std::size_t r = 0; r < count; ++r) rows.push_back(row_alone(instance, r));
  }
  std::ranges::stable_sort(rows, {}, [](const Instance& row) { return row.problem.n; });
  return rows;
}

}  // namespace

Instance at_length(const Instance& instance, std::uint64_t n) {
  Instance changed{instance.problem};
  changed.problem.n = n;
  if (changed.problem.has_rows()) {
    // One row, with the usual value of all else that follows from its length.
    const Operation& operation = operation_named(changed.problem.op);
    std::erase_if(changed.problem.settings, [&](const Setting& setting) {
      return operation.parameter(setting.name)->is_of_each_input();
    });
    operation.settle(changed.problem);
  }
  for (const Array& input : instance.inputs) {
    Array& repeated = changed.inputs.emplace_back(Array{input.dtype});
    while (repeated.size() < n) {
      repeated.append(input.view().slice(0, std::min(input.size(), n - repeated.size())));
    }
  }
  return changed;
}

std::vector<Instance> at_few_lengths(std::vector<Instance> instances) {
  if (instances.back().problem.has_rows()) instances = row_by_row(instances);
  std::vector<std::uint64_t> lengths(kFewLengths.begin(), kFewLengths.end());
  lengths.push_back(std::max(lengths.back(), instances.back().problem.n));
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
