// Stands in for ThreadTeam, taking the members in turn. team_test.cpp holds the two to the same
// results.
#pragma once

#include <cstdlib>
#include <vector>

#include "impl_gpu/build.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

struct SerialTeam {
  unsigned size;

  void each(const auto& work) const {
    for (unsigned member = size; member-- > 0;) work(member);
  }

  [[nodiscard]] auto hold(const auto& make) const {
    std::vector<decltype(make(0U))> held(size);
    each([&](unsigned member) { held[member] = make(member); });
    return held;
  }

  [[nodiscard]] auto merge(const auto& state_of) const {
    auto states = hold(state_of);
    for (unsigned step = 1; step < size; step *= 2) {
      for (unsigned member = 0; member < size; member += 2 * step)
        states[member].merge(states[member + step]);
    }
    return states[0];
  }

  [[nodiscard]] std::vector<unsigned> sums_before(const auto& count_of) const {
    if (size < kWarpThreads) std::abort();
    std::vector<unsigned> sums(size);
    for (unsigned member = 1; member < size; ++member)
      sums[member] = sums[member - 1] + count_of(member - 1);
    return sums;
  }
};

}  // namespace ulpgate::gpu::ULPGATE_BUILD
