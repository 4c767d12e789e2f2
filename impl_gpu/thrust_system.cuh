// Where Thrust's algorithms run. The tests put another file in the place of this one, to run the
// same pipelines on Thrust's TBB system.
#pragma once

#include <thrust/system/cuda/execution_policy.h>

#include "impl_gpu/scratch.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

namespace thrust = THRUST_NS_QUALIFIER;

constexpr Options on_thrust(Options options) {
  options.source = "thrust";
  return on_gpu(options);
}

// Left alone, Thrust would call cudaMalloc inside the timed region.
class ScratchPool {
 public:
  using value_type = char;

  explicit ScratchPool(const Context& context) : scratch_(context) {}

  char* allocate(std::ptrdiff_t bytes) {
    return scratch_.take<char>(static_cast<std::size_t>(bytes)).data();
  }
  void deallocate(char* /*start*/, std::size_t /*bytes*/) {}

 private:
  Scratch scratch_;
};

// Calls `use` with an execution policy.
template <class Use>
void with_thrust(const Context& context, const Use& use) {
  ScratchPool pool(context);
  use(thrust::cuda::par_nosync(pool).on(stream_of(context)));
}

}  // namespace ulpgate::gpu::ULPGATE_BUILD
