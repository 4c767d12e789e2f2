// The GPU's own conversion instructions.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <type_traits>

#include "impl_common/float_bits.h"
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

// cvt.rzi, which saturates at 32 or 64 bits. It gives 0 for NaN only from f32 to i32, and a byte
// is the low byte of an i32.
template <class To, class Float>
__device__ To hardware_cast(Float x) {
  if constexpr (std::is_same_v<Float, float>) {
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
    using Register = std::conditional_t<sizeof(To) == 8, std::int64_t, std::int32_t>;
    constexpr bool kNanGivesZero = sizeof(x) == 4 && sizeof(Register) == 4;
    const Register whole =
        hardware_cast<Register>(x) & mask_if<Register>(kNanGivesZero || !portable::isnan(x));
    if constexpr (sizeof(To) == 1) {
      const Register not_negative = whole < 0 ? 0 : whole;
      return static_cast<To>(not_negative > 255 ? 255 : not_negative);
    } else {
      return whole;
    }
  }
};

}  // namespace ulpgate::gpu::ULPGATE_BUILD
