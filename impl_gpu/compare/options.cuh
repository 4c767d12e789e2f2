// The two variants that the comparisons, argmax and argmin all have.
#pragma once

#include "impl_common/compare.h"
#include "impl_gpu/conversions.cuh"

namespace ulpgate {

// A 16-bit float in the upper half of a word. Its keys are in the same order.
template <class T>
struct UpperHalf {
  std::uint32_t bits;
};
template <class T>
inline constexpr std::uint32_t kInfinityBits<UpperHalf<T>> = std::uint32_t{kInfinityBits<T>} << 16;

}  // namespace ulpgate

namespace ulpgate::gpu::ULPGATE_BUILD {

// A GPU has no 16-bit integer arithmetic, and would extend the sign again after every step.
template <Order kOrder>
struct ByGpuKeys : ByKeys<kOrder> {
  template <class T>
  __host__ __device__ static auto in_a_word(T x) {
    if constexpr (sizeof(T) == 2) {
      return UpperHalf<T>{std::uint32_t{x.bits} << 16};
    } else {
      return x;
    }
  }
  template <class Op, class T>
  __host__ __device__ static bool holds(Op op, T x, T y) {
    return ByKeys<kOrder>::holds(op, in_a_word(x), in_a_word(y));
  }
  template <class Op, class T>
  __host__ __device__ static auto score(Op op, T x) {
    return ByKeys<kOrder>::score(op, in_a_word(x));
  }
};

// A GPU compares f16 as it is. Its conversion to f32 would lose a NaN's sign and payload.
struct Comparable {
  template <class T>
  __host__ __device__ static auto of(T x) {
    if constexpr (std::is_same_v<T, f16>) {
      return bit_cast<__half>(x);
    } else {
      return to_compute(x);
    }
  }
};

template <Order kOrder>
using ByGpuFloats = ByFloatsOf<kOrder, Comparable>;

// A GPU flushes only f32, which bf16 is compared as.
constexpr bool comparing_flushes(Types types) {
  return types.dtype == Dtype::bf16 || types.dtype == Dtype::f32;
}

inline constexpr Options kKeys = on_gpu({.name = "keys"});
inline constexpr Options kFloatCompare = on_gpu({.name = "float_compare",
                                                 .caveat = kFloatCompareCaveat,
                                                 .caveat_applies = comparing_flushes,
                                                 .caveat_ftz = Ftz::on});

}  // namespace ulpgate::gpu::ULPGATE_BUILD
