#pragma once

#include "ulpgate/types.h"

namespace ulpgate::cpu {

// Whether the bare conversion instruction breaks the contract. AArch64's saturates and gives 0 for
// NaN, but has no 8-bit form; x86's gives the lowest integer for all that is out of range.
constexpr bool hardware_cast_is_wrong([[maybe_unused]] Types types) {
#ifdef __aarch64__
  return types.to == Dtype::u8;
#else
  return true;
#endif
}

}  // namespace ulpgate::cpu
