#include "validate/gate/few_lengths.h"

namespace ulpgate {

Instance at_length(const Instance& instance, std::uint64_t n) {
  Instance changed{instance.problem};
  changed.problem.n = n;
  for (const Array& input : instance.inputs) {
    Array& repeated = changed.inputs.emplace_back(Array{input.dtype});
    while (repeated.size() < n) {
      repeated.append(input.view().slice(0, std::min(input.size(), n - repeated.size())));
    }
  }
  return changed;
}

std::vector<Instance> at_few_lengths(const std::vector<Instance>& instances) {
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
