#pragma once

#include "ulpgate/types.h"

namespace ulpgate::cpu {

// Whether the bare conversion instruction breaks the contract. AArch64's saturates and gives 0 for
// NaN, but has no 8-bit form, and in vectors takes f64 to i32 by way of i64, which wraps. x86's
// gives the lowest integer for all that is out of range.
constexpr bool hardware_cast_is_wrong([[maybe_unused]] Types types) {
#ifdef __aarch64__
  return types.to == Dtype::u8 || (types.dtype == Dtype::f64 && types.to == Dtype::i32);
#else
  return true;
#endif
}

}  // namespace ulpgate::cpu
