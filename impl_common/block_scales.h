// The formulas of `quantize`. They scale by exponents alone, so that FTZ changes nothing.
#pragma once

#include "impl_common/small_floats.h"

namespace ulpgate {

// `greatest` is the bits of the block's greatest magnitude, as an f32.
template <class To>
ULPGATE_HOST_DEVICE constexpr std::uint32_t scale_code(std::uint32_t greatest, ScaleRule rule) {
  constexpr std::uint32_t kFraction = (1U << kFractionBits<float>)-1;
  constexpr std::uint32_t kLimit = Small<To>::as_f32(Small<To>::kGreatest);
  constexpr std::uint32_t kTop = (kLimit >> kFractionBits<float>)-kBias<float>;
  // This carries into the exponent from any fraction above the limit's.
  const std::uint32_t carry = rule == ScaleRule::ceil ? ~kLimit & kFraction : 0;
  const std::uint32_t field = (greatest + carry) >> kFractionBits<float>;
  const std::uint32_t finite = field > kTop ? field - kTop : 0;
  return greatest >= kInfinityBits<float> ? 0xff : finite;
}

template <class To>
ULPGATE_HOST_DEVICE constexpr e8m0 scale_for(std::uint32_t greatest, ScaleRule rule) {
  return {static_cast<std::uint8_t>(scale_code<To>(greatest, rule))};
}

// What dividing by the scale takes from the bits of a normal f32.
ULPGATE_HOST_DEVICE constexpr std::int32_t exponent_step(e8m0 scale) {
  return (scale.bits - kBias<float>)*(1 << kFractionBits<float>);
}

// A subnormal's bits, converted from an integer, are too great by this.
inline constexpr std::int32_t kSubnormalStep = (kBias<float> + kFractionBits<float> - 1)
                                               << kFractionBits<float>;

// x / scale, or anything that rounds to zero where that does.
template <class By = ByMasks>
ULPGATE_HOST_DEVICE float divide_by_scale(float x, e8m0 scale) {
  const auto magnitude = static_cast<std::int32_t>(magnitude_bits(x));
  const std::int32_t step = exponent_step(scale);
  const std::int32_t normalised =
      By::choose(magnitude >> kFractionBits<float> == 0,
                 bit_cast<std::int32_t>(static_cast<float>(magnitude)) - kSubnormalStep, magnitude);
  const auto quotient = static_cast<std::uint32_t>((normalised > step ? normalised : step) - step);
  return bit_cast<float>(quotient | (to_bits(x) & kSignBit<std::uint32_t>));
}

template <class To>
inline constexpr std::size_t kCodesInAByte = std::same_as<To, e2m1> ? 2 : 1;

// A whole block or the last one. `code_of(x, scale)` gives each element's code.
template <class To, class T, class Encode>
ULPGATE_HOST_DEVICE e8m0 quantize_block(const T* x, std::size_t n, Packed<To>* out, ScaleRule rule,
                                        const Encode& code_of) {
  BitsOf<T> greatest = 0;
  for (std::size_t i = 0; i < n; ++i)
    greatest = magnitude_bits(x[i]) > greatest ? magnitude_bits(x[i]) : greatest;
  const e8m0 scale = scale_for<To>(to_bits(widen(bit_cast<T>(greatest))), rule);
  if constexpr (kCodesInAByte<To> == 1) {
    for (std::size_t i = 0; i < n; ++i) out[i] = code_of(x[i], scale);
  } else {
    for (std::size_t i = 0; i < n / 2; ++i)
      out[i] = {static_cast<std::uint8_t>(code_of(x[2 * i], scale).bits |
                                          code_of(x[2 * i + 1], scale).bits << 4)};
    if (n % 2 == 1) out[n / 2] = {code_of(x[n - 1], scale).bits};
  }
  return scale;
}

template <class To, class By = ByMasks>
struct ScaledCode {
  template <class T>
  ULPGATE_HOST_DEVICE To operator()(T x, e8m0 scale) const {
    return round_to_small<To, By>(divide_by_scale<By>(widen(x), scale), Overflow::saturate);
  }
};

template <class Codes>
using CodeOf = std::conditional_t<std::same_as<Codes, e2m1x2>, e2m1, Codes>;

}  // namespace ulpgate
