// Conversions between the 16-bit types and the wider floats, the same with FTZ off and on.
// `By` makes each choice between a special case and the usual one.
#pragma once

#include "impl_common/float_bits.h"

namespace ulpgate {

struct ByMasks {
  template <class Bits>
  ULPGATE_HOST_DEVICE static constexpr Bits choose(bool is_special, Bits special, Bits usual) {
    // Not `blend`, which GCC 15 sees through, and turns into a branch where one side costs more.
    return static_cast<Bits>((special & mask_if<Bits>(is_special)) |
                             (usual & mask_if<Bits>(!is_special)));
  }
};

// Exact, a NaN's payload included.
template <class Wide, class By = ByMasks, class T>
ULPGATE_HOST_DEVICE constexpr Wide widen_16(T x) {
  using Bits = BitsOf<Wide>;
  constexpr int kGrowth = 8 * (sizeof(Wide) - sizeof(T));
  if constexpr (kBias<T> == kBias<Wide>) {
    return bit_cast<Wide>(Bits{x.bits} << kGrowth);
  } else {
    const Bits magnitude = magnitude_bits(x);
    const Bits normal =
        (magnitude << (kFractionBits<Wide> - kFractionBits<T>)) + power_bits<Wide>(-kBias<T>);
    // Read as a normal value, a subnormal has gained a leading 1 and lost half its scale.
    const auto misread = bit_cast<Wide>(normal);
    const Wide subnormal = misread + misread - bit_cast<Wide>(power_bits<Wide>(1 - kBias<T>));
    Bits wide =
        By::choose(magnitude < power_bits<T>(1 - kBias<T>), bit_cast<Bits>(subnormal), normal);
    wide = By::choose(magnitude >= kInfinityBits<T>, normal | kInfinityBits<Wide>, wide);
    return bit_cast<Wide>(wide | ((Bits{x.bits} << kGrowth) & kSignBit<Bits>));
  }
}

// To the type that arithmetic is done in.
template <class T>
ULPGATE_HOST_DEVICE constexpr ComputeOf<T> widen(T x) {
  if constexpr (std::is_floating_point_v<T>) {
    return x;
  } else {
    return widen_16<float>(x);
  }
}

// Drops `count` low bits, to nearest with ties to even.
template <class Bits>
ULPGATE_HOST_DEVICE constexpr Bits round_off(Bits bits, int count) {
  return (bits + ((Bits{1} << (count - 1)) - 1) + ((bits >> count) & 1U)) >> count;
}

// To nearest, with ties to even.
template <class T, class By = ByMasks, class Wide>
ULPGATE_HOST_DEVICE constexpr T round_to_16(Wide x) {
  using Bits = BitsOf<Wide>;
  constexpr int kDropped = kFractionBits<Wide> - kFractionBits<T>;
  constexpr Bits kNan = 0x7fff;
  const auto bits = bit_cast<Bits>(x);
  const Bits magnitude = magnitude_bits(x);
  const bool is_nan = magnitude > kInfinityBits<Wide>;
  if constexpr (kBias<T> == kBias<Wide>) {
    return {static_cast<std::uint16_t>(By::choose(is_nan, kNan, round_off(bits, kDropped)))};
  } else {
    // An ulp of this is T's smallest subnormal, so the addition does the rounding.
    constexpr Bits kAnchor = power_bits<Wide>(1 - kBias<T> + kDropped);
    const Bits subnormal =
        bit_cast<Bits>(bit_cast<Wide>(magnitude) + bit_cast<Wide>(kAnchor)) - kAnchor;
    Bits half = round_off(magnitude - power_bits<Wide>(-kBias<T>), kDropped);
    half = By::choose(magnitude < power_bits<Wide>(1 - kBias<T>), subnormal, half);
    half = By::choose(magnitude >= power_bits<Wide>(kBias<T> + 1), Bits{kInfinityBits<T>}, half);
    half = By::choose(is_nan, kNan, half);
    return {static_cast<std::uint16_t>(half | (bits >> (8 * sizeof(Wide) - 1) << 15))};
  }
}

// Rounds a float or a double once, to any float type.
template <class T, class Wide>
ULPGATE_HOST_DEVICE constexpr T narrow(Wide x) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(x);
  } else {
    return round_to_16<T>(x);
  }
}

}  // namespace ulpgate
