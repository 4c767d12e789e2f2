// `minimum` and `maximum` on bits, so that FTZ changes nothing.
#pragma once

#include <concepts>

#include "impl_common/rounding.h"
#include "ulpgate/exact.h"

namespace ulpgate {

template <class Op, class By = ByMasks, class T>
ULPGATE_HOST_DEVICE T select_extreme(T x, T y) {
  using Bits = BitsOf<T>;
  using Signed = std::make_signed_t<Bits>;
  const auto a = static_cast<Signed>(to_bits(x));
  const auto b = static_cast<Signed>(to_bits(y));
  // As signed integers, floats are in order unless both are negative.
  const bool y_is_less = (b < a) != ((a & b) < 0);
  const Bits chosen = By::choose(y_is_less == std::same_as<Op, Minimum>, to_bits(y), to_bits(x));
  const Bits greater =
      magnitude_bits(x) > magnitude_bits(y) ? magnitude_bits(x) : magnitude_bits(y);
  return bit_cast<T>(By::choose(greater > kInfinityBits<T>, greater, chosen));
}

// The shortcut that C and CUDA offer.
template <class Op>
inline constexpr const char* kFminName = std::same_as<Op, Minimum> ? "fmin" : "fmax";
inline constexpr const char* kFminCaveat = "It passes over a NaN, and gives the other operand.";

template <class Op, class Float>
ULPGATE_HOST_DEVICE Float by_fmin(Float x, Float y) {
  return std::same_as<Op, Minimum> ? portable::fmin(x, y) : portable::fmax(x, y);
}

}  // namespace ulpgate
