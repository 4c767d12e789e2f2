// Conversions between the storage types and the types that arithmetic is done in. None branches.
#pragma once

#include "impl_common/float_bits.h"

namespace ulpgate {

// The difference between the exponent biases of f32 and f16, in the place of f32's exponent.
inline constexpr std::uint32_t kHalfRebias = (127U - 15U) << 23;

// Exact in either FTZ mode.
constexpr float widen(f16 x) {
  const std::uint32_t magnitude = x.bits & 0x7fffU;
  const std::uint32_t normal = (magnitude << 13) + kHalfRebias;
  const auto not_finite = mask_if<std::uint32_t>(magnitude >= kInfinityBits<f16>);
  const auto subnormal = std::bit_cast<std::uint32_t>(
      static_cast<float>(static_cast<std::int32_t>(magnitude)) * 0x1p-24F);
  const std::uint32_t wide =
      blend(magnitude < 0x400U, subnormal, normal | (not_finite & kInfinityBits<float>));
  return std::bit_cast<float>(wide | (x.bits & 0x8000U) << 16);
}
constexpr float widen(bf16 x) { return std::bit_cast<float>(std::uint32_t{x.bits} << 16); }
constexpr float widen(float x) { return x; }
constexpr double widen(double x) { return x; }

// Drops `count` low bits, to nearest with ties to even.
constexpr std::uint32_t round_off(std::uint32_t bits, int count) {
  return (bits + ((1U << (count - 1)) - 1) + ((bits >> count) & 1U)) >> count;
}

constexpr bf16 round_to_bf16(float x) {
  const auto bits = std::bit_cast<std::uint32_t>(x);
  const bool is_nan = (bits & ~kSignBit<std::uint32_t>) > kInfinityBits<float>;
  return {static_cast<std::uint16_t>(blend(is_nan, (bits >> 16) | 0x40U, round_off(bits, 16)))};
}

constexpr f16 round_to_f16(float x) {
  const auto bits = std::bit_cast<std::uint32_t>(x);
  const std::uint32_t magnitude = bits & ~kSignBit<std::uint32_t>;
  // An ulp of 0.5F is f16's smallest subnormal, so the addition does the rounding.
  const std::uint32_t subnormal =
      std::bit_cast<std::uint32_t>(std::bit_cast<float>(magnitude) + 0.5F) -
      std::bit_cast<std::uint32_t>(0.5F);
  std::uint32_t half = round_off(magnitude - kHalfRebias, 13);
  half = blend(magnitude < std::bit_cast<std::uint32_t>(0x1p-14F), subnormal, half);
  half = blend(magnitude >= std::bit_cast<std::uint32_t>(0x1p16F), 0x7c00U, half);
  half = blend(magnitude > kInfinityBits<float>, 0x7e00U, half);
  return {static_cast<std::uint16_t>(half | (bits >> 16 & 0x8000U))};
}

// Truncates, and records inexactness in the last bit, so that rounding the result to a narrower
// type is the same as rounding `x` once. With FTZ on, values below f32's normals are lost.
constexpr float round_to_odd(double x) {
  const auto magnitude = [](double value) { return std::bit_cast<std::uint64_t>(value) << 1; };
  const auto nearest = static_cast<float>(x);
  const auto went_up = static_cast<std::uint32_t>(magnitude(nearest) > magnitude(x));
  const auto inexact = static_cast<std::uint32_t>(double{nearest} != x);
  return std::bit_cast<float>((std::bit_cast<std::uint32_t>(nearest) - went_up) | inexact);
}

// Rounds a float or a double once, to nearest with ties to even.
template <class T, class Wide>
constexpr T narrow(Wide x) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(x);
  } else if constexpr (std::is_same_v<Wide, double>) {
    return narrow<T>(round_to_odd(x));
  } else if constexpr (std::is_same_v<T, f16>) {
    return round_to_f16(x);
  } else {
    return round_to_bf16(x);
  }
}

}  // namespace ulpgate
