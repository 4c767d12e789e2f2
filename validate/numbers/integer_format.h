#pragma once

#include <cstdint>
#include <limits>

#include "ulpgate/types.h"

namespace ulpgate {

struct IntegerLimits {
  std::int64_t lowest;
  std::int64_t highest;
};

template <class T>
inline constexpr IntegerLimits kLimitsOf{std::numeric_limits<T>::min(),
                                         std::numeric_limits<T>::max()};

constexpr IntegerLimits limits_of(Dtype dtype) {
  switch (dtype) {
    case Dtype::u8: return kLimitsOf<std::uint8_t>;
    case Dtype::i32: return kLimitsOf<std::int32_t>;
    case Dtype::u32: return kLimitsOf<std::uint32_t>;
    // It holds only indices.
    case Dtype::u64: return {0, kLimitsOf<std::int64_t>.highest};
    default: return kLimitsOf<std::int64_t>;
  }
}

constexpr std::int64_t integer_value(Dtype dtype, std::uint64_t bits) {
  return dtype == Dtype::i32 ? static_cast<std::int32_t>(bits) : static_cast<std::int64_t>(bits);
}

}  // namespace ulpgate
