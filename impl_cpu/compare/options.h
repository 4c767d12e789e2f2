// The two variants that the comparisons, argmax and argmin all have.
#pragma once

#include "impl_common/compare.h"
#include "ulpgate/variant.h"

namespace ulpgate::cpu {

inline constexpr Options kKeys{.name = "keys", .threaded = true};

inline constexpr Options kFloatCompare{
    .name = "float_compare",
    .threaded = true,
    .caveat = kFloatCompareCaveat,
    // The subnormals of f16 are normal in f32, where they are compared.
    .caveat_applies = [](Types types) { return types.dtype != Dtype::f16; },
    .caveat_ftz = Ftz::on};

}  // namespace ulpgate::cpu
