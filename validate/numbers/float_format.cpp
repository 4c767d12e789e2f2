#include "validate/numbers/float_format.h"

#include <algorithm>
#include <bit>

namespace ulpgate {
namespace {

std::uint64_t shift_right_to_nearest_even(std::uint64_t value, int count) {
  if (count > 64) return 0;
  const std::uint64_t half = std::uint64_t{1} << (count - 1);
  const std::uint64_t kept = value >> (count - 1) >> 1;
  const std::uint64_t dropped = value & (half | (half - 1));
  return kept + static_cast<std::uint64_t>(dropped > half - kept % 2);
}

std::uint64_t convert(FloatFormat from, FloatFormat to, std::uint64_t bits) {
  if (from.is_finite(bits)) return to.round(from.unpack(bits));
  const std::uint64_t sign = from.is_negative(bits) ? to.sign_bit() : 0;
  return sign | (from.is_nan(bits) ? to.quiet_nan() : to.infinity());
}

}  // namespace

std::uint64_t FloatFormat::round(Unpacked value) const {
  const std::uint64_t sign = value.negative ? sign_bit() : 0;
  if (value.significand == 0) return sign;
  const int leading = value.exponent + 63 - std::countl_zero(value.significand);
  if (leading > max_exponent()) return sign | infinity();

  const int ulp_exponent = std::max(leading, min_exponent()) - fraction_bits;
  const int excess = ulp_exponent - value.exponent;
  const std::uint64_t ulps = excess <= 0 ? value.significand << -excess
                                         : shift_right_to_nearest_even(value.significand, excess);
  // The hidden bit, and a carry out of the fraction, add to the exponent field.
  const auto binades = static_cast<std::uint64_t>(ulp_exponent - tiny_exponent());
  return sign | ((binades << fraction_bits) + ulps);
}

std::uint64_t FloatFormat::from_double(double value) const {
  return convert(kF64, *this, std::bit_cast<std::uint64_t>(value));
}

double FloatFormat::to_double(std::uint64_t bits) const {
  return std::bit_cast<double>(convert(*this, kF64, bits));
}

}  // namespace ulpgate
