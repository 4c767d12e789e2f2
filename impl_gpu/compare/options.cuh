// The two variants that the comparisons, argmax and argmin all have.
#pragma once

#include "impl_common/compare.h"
#include "impl_gpu/build.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

// A GPU never flushes f64, and the subnormals of f16 are normal in f32, where they are compared.
constexpr bool comparing_flushes(Types types) {
  return types.dtype == Dtype::bf16 || types.dtype == Dtype::f32;
}

inline constexpr Options kKeys = on_gpu({.name = "keys"});
inline constexpr Options kFloatCompare = on_gpu({.name = "float_compare",
                                                 .caveat = kFloatCompareCaveat,
                                                 .caveat_applies = comparing_flushes,
                                                 .caveat_ftz = Ftz::on});

}  // namespace ulpgate::gpu::ULPGATE_BUILD
