#pragma once

#include <cmath>

namespace ulpgate {

// The order `numeric` by float instructions, which under FTZ read subnormals as zero.
template <class Float>
constexpr bool numeric_less(Float a, Float b) {
  // Not `&&`, which would be a branch.
  return (static_cast<int>(!(a >= b)) & static_cast<int>(!std::isnan(a))) != 0;
}

}  // namespace ulpgate
