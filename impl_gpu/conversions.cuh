// The GPU's own conversion instructions.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <type_traits>

#include "impl_common/casts.h"
#include "impl_gpu/build.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

// CUDA's type with the same bits.
template <class T>
using NativeOf = std::conditional_t<std::is_same_v<T, f16>, __half,
                                    std::conditional_t<std::is_same_v<T, bf16>, __nv_bfloat16, T>>;

template <class T>
__host__ __device__ ComputeOf<T> to_compute(T x) {
  if constexpr (std::is_same_v<T, f16>) {
    __half_raw raw{};
    raw.x = x.bits;
    return __half2float(raw);
  } else if constexpr (std::is_same_v<T, bf16>) {
    return bit_cast<float>(std::uint32_t{x.bits} << 16);
  } else {
    return x;
  }
}

// Rounds a float or a double once, to nearest with ties to even.
template <class T, class Wide>
__host__ __device__ T round_to(Wide x) {
  if constexpr (std::is_same_v<T, f16>) {
    return {static_cast<__half_raw>(__half(x)).x};
  } else if constexpr (std::is_same_v<T, bf16>) {
    return {static_cast<__nv_bfloat16_raw>(__nv_bfloat16(x)).x};
  } else {
    return static_cast<T>(x);
  }
}

// cvt.rzi, which saturates at 32 or 64 bits. It gives 0 for NaN only from f32 to 32 bits, and a
// narrower integer is the low bits of an i32.
template <class To, class Float>
__device__ To hardware_cast(Float x) {
  constexpr bool kIsUnsigned = std::is_unsigned_v<RegisterOf<To>>;
  if constexpr (std::is_same_v<Float, float> && kIsUnsigned) {
    return static_cast<To>(sizeof(To) == 8 ? __float2ull_rz(x) : __float2uint_rz(x));
  } else if constexpr (kIsUnsigned) {
    return static_cast<To>(sizeof(To) == 8 ? __double2ull_rz(x) : __double2uint_rz(x));
  } else if constexpr (std::is_same_v<Float, float>) {
    return static_cast<To>(sizeof(To) == 8 ? __float2ll_rz(x) : __float2int_rz(x));
  } else {
    return static_cast<To>(sizeof(To) == 8 ? __double2ll_rz(x) : __double2int_rz(x));
  }
}

// The contract's cast in the fewest instructions: the hardware's, with what it lacks added.
template <class To>
struct MendedCast {
  template <class T>
  __device__ To operator()(T value) const {
    const auto x = to_compute(value);
    using Register = RegisterOf<To>;
    constexpr bool kNanGivesZero = sizeof(x) == 4 && sizeof(Register) == 4;
    const Register whole =
        hardware_cast<Register>(x) & mask_if<Register>(kNanGivesZero || !portable::isnan(x));
    if constexpr (sizeof(To) < sizeof(Register)) {
      using Limits = portable::numeric_limits<To>;
      const Register raised = whole < Limits::min() ? Limits::min() : whole;
      return static_cast<To>(raised > Limits::max() ? Limits::max() : raised);
    } else {
      return whole;
    }
  }
};

}  // namespace ulpgate::gpu::ULPGATE_BUILD
