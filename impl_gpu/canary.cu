#include <cstdint>
#include <limits>

#include "impl_gpu/canary.h"
#include "impl_gpu/launch.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

// The operands are arguments, so that the compiler cannot do the arithmetic itself.
struct Canary {
  float subnormal;
  float smallest_normal;
  Flushing* seen;

  __device__ void operator()(Thread /*thread*/) const {
    *seen = {bit_cast<std::uint32_t>(subnormal * 0x1p100F) == 0,
             bit_cast<std::uint32_t>(smallest_normal * 0.5F) == 0};
  }
};

}  // namespace

void launch_canary(Flushing* seen, cudaStream_t stream) {
  using Limits = std::numeric_limits<float>;
  launch({1, 1}, Canary{Limits::denorm_min(), Limits::min(), seen}, stream);
}

}  // namespace ulpgate::gpu::ULPGATE_BUILD
