// Stands in for impl_gpu/thrust_system.cuh: the same pipelines on Thrust's TBB system, as variants
// of the CPU. That system runs none of CUB, and orders the zeros in another way.
#pragma once

#include <thrust/system/tbb/execution_policy.h>

#include "impl_gpu/scratch.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

constexpr Options on_thrust(Options options) {
  options.source = "thrust";
  options.threaded = true;
  options.scratch_bytes = nullptr;
  return options;
}

template <class Use>
void with_thrust(const Context& /*context*/, const Use& use) {
  use(thrust::tbb::par);
}

template <class Formula>
Formula with_copied_operands(Formula formula) {
  return formula;
}

template <class Use>
std::size_t thrust_scratch_bytes(const Use& /*use*/) {
  return 0;
}

}  // namespace ulpgate::gpu::ULPGATE_BUILD
