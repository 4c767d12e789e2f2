#pragma once

#include "impl_common/converts.h"
#include "impl_gpu/conversions.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

template <class To, class By = ByMasks>
struct FormulaConvert {
  template <class T>
  __device__ To operator()(T value) const {
    return convert<To, By>(value);
  }
};

// What cuda_fp16.h and cuda_bf16.h offer.
template <class To>
struct IntrinsicConvert {
  template <class T>
  __device__ To operator()(T value) const {
    if constexpr (Complex<To>) {
      return {to_compute(value), 0};
    } else if constexpr (Float16<T>) {
      return round_to<To>(to_compute(value));
    } else {
      return round_to<To>(real_part(value));
    }
  }
};

}  // namespace ulpgate::gpu::ULPGATE_BUILD
