// Where Thrust's algorithms run. The tests put another file in the place of this one, to run the
// same pipelines on Thrust's TBB system.
#pragma once

#include <thrust/system/cuda/execution_policy.h>

#include <cuda/functional>

#include "impl_gpu/scratch.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

namespace thrust = THRUST_NS_QUALIFIER;

constexpr Options on_thrust(Options options) {
  options.source = "thrust";
  return on_gpu(options);
}

// Without this promise, a transform may not bring its operands in by bulk copies.
template <class Formula>
auto with_copied_operands(Formula formula) {
#if THRUST_VERSION >= 200800
  return ::cuda::proclaim_copyable_arguments(std::move(formula));
#else
  return formula;
#endif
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

// Thrust cannot be asked what scratch it needs, which depends on its version and on the card. But
// an algorithm that allocates does so once, before it starts any work, and is stopped there.
template <class Use>
std::size_t thrust_scratch_bytes(const Use& use) {
  try {
    with_thrust({}, use);
  } catch (const TooLittleScratch& shortage) {
    return shortage.wanted;
  }
  return 0;
}

}  // namespace ulpgate::gpu::ULPGATE_BUILD
