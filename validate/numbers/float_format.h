// Float formats, on bit patterns and in integer arithmetic, so that no floating-point mode and
// no conversion instruction has a say in a reference.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <stdexcept>

#include "core/type_table.h"

namespace ulpgate {

// (-1)^negative * significand * 2^exponent
struct Unpacked {
  bool negative = false;
  std::uint64_t significand = 0;
  int exponent = 0;

  // The exponent of the highest set bit, which there must be.
  [[nodiscard]] constexpr int leading() const {
    return exponent + 63 - std::countl_zero(significand);
  }
};

[[gnu::always_inline]] constexpr std::uint64_t shift_right_to_nearest_even(std::uint64_t value,
                                                                           int count) {
  if (count > 64) return 0;
  const std::uint64_t half = std::uint64_t{1} << (count - 1);
  const std::uint64_t kept = value >> (count - 1) >> 1;
  const std::uint64_t dropped = value & (half | (half - 1));
  return kept + static_cast<std::uint64_t>(dropped > half - kept % 2);
}

struct FloatFormat : FloatLayout {
  [[nodiscard]] constexpr std::size_t width() const {
    return static_cast<std::size_t>(std::bit_width(all_bits()) + 7) / 8;
  }
  [[nodiscard]] constexpr int min_exponent() const { return 2 - (1 << (exponent_bits - 1)); }
  [[nodiscard]] constexpr int max_exponent() const {
    return static_cast<int>(largest() >> fraction_bits) + min_exponent() - 1;
  }
  // The smallest subnormal is 2 to this power.
  [[nodiscard]] constexpr int tiny_exponent() const { return min_exponent() - fraction_bits; }

  [[nodiscard]] constexpr std::uint64_t magnitude_bits() const {
    return (std::uint64_t{1} << (exponent_bits + fraction_bits)) - 1;
  }
  [[nodiscard]] constexpr std::uint64_t sign_bit() const {
    return has_sign ? magnitude_bits() + 1 : 0;
  }
  [[nodiscard]] constexpr std::uint64_t all_bits() const { return sign_bit() | magnitude_bits(); }
  [[nodiscard]] constexpr std::uint64_t smallest_normal() const {
    return std::uint64_t{1} << fraction_bits;
  }
  [[nodiscard]] constexpr std::uint64_t largest() const {
    if (nans == NanCodes::above_infinity) return magnitude_bits() - smallest_normal();
    return magnitude_bits() - (nans == NanCodes::all_ones ? 1 : 0) - (has_infinities ? 1 : 0);
  }
  // Without infinities, what an overflow gives in their place: NaN, or else the largest value.
  [[nodiscard]] constexpr std::uint64_t infinity() const {
    return std::min(largest() + 1, magnitude_bits());
  }
  [[nodiscard]] constexpr std::uint64_t quiet_nan() const {
    return nans == NanCodes::above_infinity ? infinity() | smallest_normal() >> 1
                                            : magnitude_bits();
  }

  [[nodiscard]] constexpr std::uint64_t magnitude(std::uint64_t bits) const {
    return bits & magnitude_bits();
  }
  [[nodiscard]] constexpr bool is_negative(std::uint64_t bits) const {
    return (bits & sign_bit()) != 0;
  }
  [[nodiscard]] constexpr bool is_nan(std::uint64_t bits) const {
    return magnitude(bits) > largest() + (has_infinities ? 1 : 0);
  }
  [[nodiscard]] constexpr bool is_finite(std::uint64_t bits) const {
    return magnitude(bits) <= largest();
  }
  [[nodiscard]] constexpr bool is_subnormal(std::uint64_t bits) const {
    return magnitude(bits) != 0 && magnitude(bits) < smallest_normal();
  }

  // Numbers the values in order, one apart, with both zeros at 0.
  [[nodiscard]] constexpr std::int64_t ordinal(std::uint64_t bits) const {
    const auto distance = static_cast<std::int64_t>(magnitude(bits));
    return is_negative(bits) ? -distance : distance;
  }

  // Infinity unpacks as the power of two just past the finite values. A format with no fraction has
  // no zero and no subnormals.
  [[nodiscard, gnu::always_inline]] constexpr Unpacked unpack(std::uint64_t bits) const {
    const auto field = static_cast<int>(magnitude(bits) >> fraction_bits);
    const std::uint64_t fraction = bits & (smallest_normal() - 1);
    if (field == 0 && fraction_bits > 0) return {is_negative(bits), fraction, tiny_exponent()};
    return {is_negative(bits), fraction | smallest_normal(), tiny_exponent() + field - 1};
  }

  // To nearest, ties to even. A caller that has dropped nonzero low bits keeps two bits more than
  // this format does, and sets the lowest in their place.
  [[nodiscard, gnu::always_inline]] constexpr std::uint64_t round(Unpacked value) const {
    const std::uint64_t sign = value.negative ? sign_bit() : 0;
    if (value.significand == 0) return sign;
    if (value.leading() > max_exponent()) return sign | infinity();

    const int ulp_exponent = std::max(value.leading(), min_exponent()) - fraction_bits;
    const int excess = ulp_exponent - value.exponent;
    const std::uint64_t ulps = excess <= 0 ? value.significand << -excess
                                           : shift_right_to_nearest_even(value.significand, excess);
    // The hidden bit, and a carry out of the fraction, add to the exponent field.
    const auto binades = static_cast<std::uint64_t>(ulp_exponent - tiny_exponent());
    return sign | std::min((binades << fraction_bits) + ulps, infinity());
  }

  // Rounds once. A NaN keeps only its sign.
  [[nodiscard, gnu::always_inline]] constexpr std::uint64_t convert(FloatFormat from,
                                                                    std::uint64_t bits) const {
    if (from.is_finite(bits)) return round(from.unpack(bits));
    return (from.is_negative(bits) ? sign_bit() : 0) |
           (from.is_nan(bits) ? quiet_nan() : infinity());
  }

  // The same, but with the greatest value for whatever is past it.
  [[nodiscard, gnu::always_inline]] constexpr std::uint64_t saturate(FloatFormat from,
                                                                     std::uint64_t bits) const {
    const std::uint64_t result = convert(from, bits);
    return is_finite(result) || from.is_nan(bits) ? result : (result & sign_bit()) | largest();
  }

  [[nodiscard]] std::uint64_t from_double(double value) const;
  // Exact, but for a NaN's payload.
  [[nodiscard]] double to_double(std::uint64_t bits) const;

 private:
  [[nodiscard]] std::uint64_t from_any_double(double value) const;
  [[nodiscard]] double any_to_double(std::uint64_t bits) const;
};

constexpr FloatFormat format_of(Dtype dtype) {
  if (!is_float(dtype)) throw std::logic_error("only a real type has a float format");
  return {info_of(dtype).layout};
}

inline constexpr FloatFormat kF16 = format_of(Dtype::f16);
inline constexpr FloatFormat kBf16 = format_of(Dtype::bf16);
inline constexpr FloatFormat kF32 = format_of(Dtype::f32);
inline constexpr FloatFormat kF64 = format_of(Dtype::f64);

// Every timed call needs a new input, so the usual value, a normal one, takes a short cut.
inline std::uint64_t FloatFormat::from_double(double value) const {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const std::uint64_t field = kF64.magnitude(bits) >> kF64.fraction_bits;
  const auto lowest = static_cast<std::uint64_t>(min_exponent() - kF64.min_exponent()) + 1;
  if (field - lowest >= (largest() >> fraction_bits) - 1) return from_any_double(value);
  const std::uint64_t rebiased = kF64.magnitude(bits) - ((lowest - 1) << kF64.fraction_bits);
  return sign_bit() * (bits >> 63) |
         shift_right_to_nearest_even(2 * rebiased, kF64.fraction_bits + 1 - fraction_bits);
}

inline double FloatFormat::to_double(std::uint64_t bits) const {
  if (magnitude(bits) - smallest_normal() > largest() - smallest_normal())
    return any_to_double(bits);
  const auto rebias = static_cast<std::uint64_t>(min_exponent() - kF64.min_exponent());
  return std::bit_cast<double>((is_negative(bits) ? kF64.sign_bit() : 0) +
                               (magnitude(bits) << (kF64.fraction_bits - fraction_bits)) +
                               (rebias << kF64.fraction_bits));
}

// Calls `use` with the format of a float type as a constant, which makes a reference several times
// as fast. The exhaustive checks need that.
template <Dtype kFirst, Dtype... kOthers, class Use>
auto with_format_among(Dtype dtype, const Use& use) {
  if (dtype == kFirst) return use.template operator()<format_of(kFirst)>();
  if constexpr (sizeof...(kOthers) == 0) {
    throw std::logic_error("this reference is not made for that type");
  } else {
    return with_format_among<kOthers...>(dtype, use);
  }
}

template <class Use>
auto with_format_of(Dtype dtype, const Use& use) {
  return with_format_among<Dtype::f16, Dtype::bf16, Dtype::f32, Dtype::f64>(dtype, use);
}

// Calls `use` with both formats of a conversion to a small float.
template <class Use>
auto with_formats_to_small(Types types, const Use& use) {
  return with_format_among<Dtype::f16, Dtype::bf16, Dtype::f32>(
      types.dtype, [&]<FloatFormat kFrom> {
        return with_format_among<Dtype::e4m3, Dtype::e5m2, Dtype::e2m1>(
            types.to.value(),
            [&]<FloatFormat kTo> { return use.template operator()<kFrom, kTo>(); });
      });
}

}  // namespace ulpgate
