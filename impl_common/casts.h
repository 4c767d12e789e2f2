// Ways to cast one float or double to an integer.
#pragma once

#include "impl_common/float_bits.h"

namespace ulpgate {

// The first value above To's range: a power of two, so exact where To's maximum is not.
template <class To, class Float>
inline constexpr Float kPastMax = Float{2} *
                                  static_cast<Float>((std::numeric_limits<To>::max() >> 1) + 1);

template <class To, class Float>
inline constexpr auto kLowest = static_cast<Float>(std::numeric_limits<To>::min());

// No instruction converts to less than 32 bits.
template <class To>
using RegisterOf = std::conditional_t<sizeof(To) < 4, std::int32_t, To>;

// The conversion instruction and nothing else. C++ leaves the result undefined out of range; what
// the hardware then does is the very thing that the `native` variant shows.
template <class To, class Float>
ULPGATE_HOST_DEVICE constexpr To native_cast(Float x) {
  return static_cast<To>(static_cast<RegisterOf<To>>(x));
}

template <class To, class Float>
ULPGATE_HOST_DEVICE constexpr To nan_checked_cast(Float x) {
  return static_cast<To>(native_cast<To>(x) & mask_if<To>(!portable::isnan(x)));
}

template <class To, class Float>
ULPGATE_HOST_DEVICE constexpr To branchless_cast(Float x) {
  using Bits = BitsOf<Float>;
  const bool high = x >= kPastMax<To, Float>;
  const bool low = x <= kLowest<To, Float>;
  // NaN fails every comparison, so it is cleared here and nothing puts it back.
  const Bits in_range = mask_if<Bits>(x < kPastMax<To, Float>) & mask_if<Bits>(!low);
  const To truncated = native_cast<To>(bit_cast<Float>(bit_cast<Bits>(x) & in_range));
  return static_cast<To>(truncated | (mask_if<To>(high) & portable::numeric_limits<To>::max()) |
                         (mask_if<To>(low) & portable::numeric_limits<To>::min()));
}

}  // namespace ulpgate
