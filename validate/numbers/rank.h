#pragma once

#include <limits>

#include "ulpgate/call.h"
#include "validate/numbers/float_format.h"

namespace ulpgate {

// A value's place in an order. Values tie exactly when their ranks are equal.
constexpr std::int64_t rank_of(FloatFormat format, std::uint64_t bits, Ordering ordering) {
  std::int64_t rank = format.ordinal(bits);
  if (ordering.order == Order::total) {
    rank -= static_cast<std::int64_t>(format.is_negative(bits));
  } else if (format.is_nan(bits)) {
    rank = std::numeric_limits<std::int64_t>::max();
  }
  return ordering.direction == Direction::asc ? rank : -1 - rank;
}

}  // namespace ulpgate
