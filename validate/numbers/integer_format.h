#pragma once

#include <cstdint>
#include <stdexcept>

#include "core/type_table.h"

namespace ulpgate {

struct IntegerLimits {
  __int128_t lowest;
  __int128_t highest;

  [[nodiscard]] constexpr bool hold(__int128_t value) const {
    return lowest <= value && value <= highest;
  }
};

constexpr bool is_integer(Dtype dtype) { return !is_float(part_of(dtype)); }
constexpr bool is_unsigned(Dtype dtype) {
  return info_of(dtype).kind == NumberKind::unsigned_integer;
}

constexpr IntegerLimits limits_of(Dtype dtype) {
  if (!is_integer(dtype)) throw std::logic_error("only an integer type has limits");
  const __int128_t count = __int128_t{1} << info_of(dtype).bits;
  const __int128_t lowest = is_unsigned(dtype) ? 0 : -count / 2;
  return {lowest, lowest + count - 1};
}

constexpr __int128_t integer_value(IntegerLimits limits, std::uint64_t bits) {
  return ((bits - limits.lowest) & (limits.highest - limits.lowest)) + limits.lowest;
}

}  // namespace ulpgate
