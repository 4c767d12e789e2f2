// Conversions between f32 and the small floats, the same with FTZ off and on. `By` makes each
// choice between a special case and the usual one.
#pragma once

#include <concepts>

#include "impl_common/rounding.h"
#include "ulpgate/exact.h"

namespace ulpgate {

struct SmallLayout {
  int fraction_bits;
  int bias;
  int sign_shift;
  // The code of the greatest finite value.
  std::uint32_t greatest;
};

template <class T>
constexpr SmallLayout small_layout() {
  if constexpr (std::same_as<T, e4m3>) return {3, 7, 7, 0x7e};
  if constexpr (std::same_as<T, e5m2>) return {2, 15, 7, 0x7b};
  return {1, 1, 3, 0x7};
}

template <class T>
concept SmallFloat = std::same_as<T, e4m3> || std::same_as<T, e5m2> || std::same_as<T, e2m1> ||
    std::same_as<T, e8m0>;

// How a small float with a sign lies among the bits of an f32.
template <class T>
struct Small {
  static constexpr int kDropped = kFractionBits<float> - small_layout<T>().fraction_bits;
  static constexpr int kSignShift = small_layout<T>().sign_shift;
  static constexpr std::uint32_t kSign = 1U << kSignShift;
  static constexpr std::uint32_t kGreatest = small_layout<T>().greatest;
  static constexpr bool kHasNan = !std::same_as<T, e2m1>;
  // A normal code, shifted into place, lacks this of the f32's bits.
  static constexpr std::uint32_t kRebias = power_bits<float>(-small_layout<T>().bias);
  static constexpr std::uint32_t kLeastNormal = power_bits<float>(1 - small_layout<T>().bias);

  // The code past the greatest is e4m3's NaN and e5m2's infinity.
  ULPGATE_HOST_DEVICE static constexpr std::uint32_t limit(Overflow overflow) {
    return kGreatest + (kHasNan && overflow == Overflow::nonfinite ? 1 : 0);
  }
  ULPGATE_HOST_DEVICE static constexpr std::uint32_t as_f32(std::uint32_t normal_code) {
    return (normal_code << kDropped) + kRebias;
  }
};

inline constexpr std::uint32_t kQuietBit = 1U << (kFractionBits<float> - 1);

// To nearest, with ties to even.
template <class T, class By = ByMasks>
ULPGATE_HOST_DEVICE T round_to_small(float x, Overflow overflow) {
  using Of = Small<T>;
  const std::uint32_t magnitude = magnitude_bits(x);
  // An ulp of this is T's smallest subnormal, so the addition does the rounding.
  constexpr std::uint32_t kAnchor = Of::kLeastNormal + (Of::kDropped << kFractionBits<float>);
  const std::uint32_t subnormal =
      bit_cast<std::uint32_t>(bit_cast<float>(magnitude) + bit_cast<float>(kAnchor)) - kAnchor;
  std::uint32_t code = round_off(magnitude - Of::kRebias, Of::kDropped);
  code = By::choose(magnitude < Of::kLeastNormal, subnormal, code);
  code = By::choose(code > Of::kGreatest, Of::limit(overflow), code);
  if constexpr (Of::kHasNan)
    code = By::choose(magnitude > kInfinityBits<float>, Of::kSign - 1, code);
  return {static_cast<std::uint8_t>(code | (to_bits(x) >> 31 << Of::kSignShift))};
}

template <class By = ByMasks, SmallFloat T>
ULPGATE_HOST_DEVICE float widen_small(T x) {
  const std::uint32_t bits = x.bits;
  if constexpr (std::same_as<T, e8m0>) {
    // The same bit makes 2^-127 of a zero, and NaN of an infinity.
    const std::uint32_t power = bits << kFractionBits<float>;
    return bit_cast<float>(By::choose(bits - 1 >= 0xfe, power | kQuietBit, power));
  } else {
    using Of = Small<T>;
    const std::uint32_t code = bits & (Of::kSign - 1);
    const std::uint32_t normal = Of::as_f32(code);
    // Read as a normal value, a subnormal has gained a leading 1 and lost half its scale.
    const auto misread = bit_cast<float>(normal);
    const float subnormal = misread + misread - bit_cast<float>(std::uint32_t{Of::kLeastNormal});
    std::uint32_t wide =
        By::choose(normal < Of::kLeastNormal, bit_cast<std::uint32_t>(subnormal), normal);
    if constexpr (Of::kHasNan)
      wide = By::choose(code > Of::kGreatest, normal | kInfinityBits<float>, wide);
    return bit_cast<float>(wide | (bits >> Of::kSignShift << 31));
  }
}

template <class To, class By = ByMasks, SmallFloat T>
ULPGATE_HOST_DEVICE To convert_from_small(T x) {
  if constexpr (std::same_as<To, float>) {
    return widen_small<By>(x);
  } else {
    return round_to_16<To, By>(widen_small<By>(x));
  }
}

template <class To, class By = ByMasks, class T>
ULPGATE_HOST_DEVICE To convert_to_small(T x, Overflow overflow) {
  if constexpr (std::same_as<T, float>) {
    return round_to_small<To, By>(x, overflow);
  } else {
    return round_to_small<To, By>(widen_16<float, By>(x), overflow);
  }
}

}  // namespace ulpgate
