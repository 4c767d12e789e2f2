// IEEE 754's basic operations on bit patterns, in integer arithmetic.
#pragma once

#include <utility>

#include "validate/numbers/float_format.h"

namespace ulpgate {

struct Rounded {
  std::uint64_t bits = 0;
  // Whether the exact value lay below the smallest normal, and was not zero.
  bool was_tiny = false;
};

namespace soft {

[[gnu::always_inline]] constexpr Rounded round(FloatFormat format, Unpacked exact) {
  return {format.round(exact), exact.significand != 0 && exact.leading() < format.min_exponent()};
}

// With the highest set bit of a significand that is not zero moved to bit 62.
constexpr Unpacked normalised(Unpacked value) {
  const int shift = std::countl_zero(value.significand) - 1;
  return {value.negative, value.significand << shift, value.exponent - shift};
}

constexpr Rounded negate(FloatFormat format, std::uint64_t x, std::uint64_t /*unused*/ = 0) {
  return {x ^ format.sign_bit(), format.is_subnormal(x)};
}

constexpr Rounded add(FloatFormat format, std::uint64_t x, std::uint64_t y) {
  if (format.magnitude(x) < format.magnitude(y)) std::swap(x, y);
  const bool opposite = (x ^ y) == format.sign_bit();
  if (!format.is_finite(x)) return {opposite ? format.quiet_nan() : x};
  if (opposite) return {0};
  if (format.magnitude(y) == 0) return {x, format.is_subnormal(x)};

  Unpacked sum = normalised(format.unpack(x));
  const Unpacked small = normalised(format.unpack(y));
  const int shift = std::min(sum.exponent - small.exponent, 63);
  const std::uint64_t kept = small.significand >> shift;
  const std::uint64_t term = kept | static_cast<std::uint64_t>(kept << shift != small.significand);
  sum.significand += sum.negative == small.negative ? term : -term;
  return round(format, sum);
}

constexpr Rounded subtract(FloatFormat format, std::uint64_t x, std::uint64_t y) {
  return add(format, x, y ^ format.sign_bit());
}

constexpr Rounded multiply(FloatFormat format, std::uint64_t x, std::uint64_t y) {
  const std::uint64_t sign = (x ^ y) & format.sign_bit();
  const bool has_zero = format.magnitude(x) == 0 || format.magnitude(y) == 0;
  if (format.is_nan(x) || format.is_nan(y)) return {format.quiet_nan()};
  if (!format.is_finite(x) || !format.is_finite(y)) {
    return {has_zero ? format.quiet_nan() : sign | format.infinity()};
  }
  if (has_zero) return {sign};

  const Unpacked a = normalised(format.unpack(x));
  const Unpacked b = normalised(format.unpack(y));
  const __uint128_t product = __uint128_t{a.significand} * b.significand;
  const auto inexact = static_cast<std::uint64_t>(static_cast<std::uint64_t>(product) != 0);
  return round(format, {sign != 0, static_cast<std::uint64_t>(product >> 64) | inexact,
                        a.exponent + b.exponent + 64});
}

constexpr Rounded divide(FloatFormat format, std::uint64_t x, std::uint64_t y) {
  const std::uint64_t sign = (x ^ y) & format.sign_bit();
  const bool grows = !format.is_finite(x) || format.magnitude(y) == 0;
  const bool vanishes = !format.is_finite(y) || format.magnitude(x) == 0;
  if (format.is_nan(x) || format.is_nan(y) || (grows && vanishes)) return {format.quiet_nan()};
  if (grows || vanishes) return {sign | (grows ? format.infinity() : 0)};

  const Unpacked a = normalised(format.unpack(x));
  const Unpacked b = normalised(format.unpack(y));
  const int places = format.fraction_bits + 4;
  const __uint128_t dividend = __uint128_t{a.significand} << places;
  const auto quotient = static_cast<std::uint64_t>(dividend / b.significand);
  const auto inexact =
      static_cast<std::uint64_t>(__uint128_t{quotient} * b.significand != dividend);
  return round(format, {sign != 0, quotient | inexact, a.exponent - b.exponent - places});
}

}  // namespace soft
}  // namespace ulpgate
