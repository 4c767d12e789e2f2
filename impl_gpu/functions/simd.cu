// Our formulas, with a thread for a lane. They are the CPU's, which has tried every f32 input.
#include "impl_common/functions/coefficients.h"
#include "impl_gpu/functions/evaluate.cuh"

#define ULPGATE_ON_LANES __device__ __forceinline__

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

template <class T>
using Lanes = T;

__device__ auto in_each_lane(auto value) { return value; }
__device__ auto bits_of(auto x) { return to_bits(x); }
__device__ float with_bits(std::uint32_t bits) { return bit_cast<float>(bits); }
__device__ double with_bits(std::uint64_t bits) { return bit_cast<double>(bits); }
template <int kCount>
__device__ auto shift_left(auto bits) {
  return bits << kCount;
}
template <int kCount>
__device__ auto shift_right(auto bits) {
  return bits >> kCount;
}

constexpr bool kFuses = true;
__device__ float mul_add(float a, float b, float c) { return __fmaf_rn(a, b, c); }
__device__ double mul_add(double a, double b, double c) { return __fma_rn(a, b, c); }
__device__ auto neg_mul_add(auto a, auto b, auto c) { return mul_add(-a, b, c); }
__device__ auto magnitude(auto x) { return portable::abs(x); }
__device__ auto with_sign_of(auto x, auto size) { return portable::copysign(size, x); }

template <class Float>
__device__ Float choose(bool holds, Float yes, Float no) {
  return holds ? yes : no;
}
__device__ auto only_if(bool holds, auto x) { return holds ? x : 0; }
__device__ auto unless(bool holds, auto x) { return holds ? 0 : x; }
__device__ auto nan_if(bool holds, auto x) {
  return holds ? portable::numeric_limits<decltype(x)>::quiet_NaN() : x;
}
__device__ auto at_most(auto limit, auto x) { return x > limit ? limit : x; }
__device__ auto at_least(auto limit, auto x) { return x < limit ? limit : x; }

#include "impl_common/functions/formulas-inl.h"

template <class Float>
using ByFormulas = Formulas<Float>;

const auto of_formulas = register_functions<ByFormulas>(
    []<class Op>(Op /*op*/) { return stating(kOurUlps<Op>, {.name = "simd"}); });

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
