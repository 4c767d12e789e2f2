#pragma once

#include "impl_common/arithmetic.h"
#include "impl_gpu/conversions.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

// The 16-bit types compute in f32, whose 24 bits are enough that rounding twice does no harm.
template <class Op>
struct Arithmetic {
  template <class T>
  __host__ __device__ T operator()(T x, T y) const {
    return round_to<T>(compute(Op{}, to_compute(x), to_compute(y)));
  }
};

struct FlipSign {
  template <class T>
  __host__ __device__ T operator()(T x) const {
    return flip_sign(x);
  }
};

}  // namespace ulpgate::gpu::ULPGATE_BUILD
