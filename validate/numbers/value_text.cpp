#include "validate/numbers/value_text.h"

#include <fmt/format.h>

#include <bit>
#include <cfenv>
#include <cmath>
#include <cstdlib>

#include "validate/numbers/float_format.h"
#include "validate/numbers/integer_format.h"

namespace ulpgate {
namespace {

std::optional<std::uint64_t> parse_f64(const std::string& text, int rounding) {
  char* end = nullptr;
  std::fesetround(rounding);
  const volatile double value = std::strtod(text.c_str(), &end);
  std::fesetround(FE_TONEAREST);
  if (text.empty() || end != text.c_str() + text.size()) return std::nullopt;
  return std::bit_cast<std::uint64_t>(double{value});
}

bool has_values_like(FloatFormat format, double value) {
  if (std::isnan(value)) return format.nans != NanCodes::none;
  return (std::isfinite(value) || format.has_infinities) && (value > 0 || format.has_sign);
}

// The shortest decimal of a type can mislead: f32's 2^31 is also 2147483600, which fits i32, and
// bf16's 1.125 is also 1.12.
std::string float_text(Dtype dtype, std::uint64_t bits) {
  const double value = format_of(dtype).to_double(bits);
  if (value == std::trunc(value) && std::abs(value) < 1e20) return fmt::format("{:.0f}", value);
  if (dtype == Dtype::f64 || std::isnan(value)) return fmt::format("{}", value);
  return fmt::format("{}",
                     std::bit_cast<float>(static_cast<std::uint32_t>(kF32.from_double(value))));
}

std::string text_of_parts(ArrayView values, std::size_t index,
                          std::string (*text_of)(Dtype, std::uint64_t)) {
  const ArrayView parts = values.slice(index, 1).parts();
  if (parts.size() == 1) return text_of(parts.dtype(), parts[0]);
  const std::string imag = text_of(parts.dtype(), parts[1]);
  return text_of(parts.dtype(), parts[0]) + (imag.starts_with('-') ? "" : "+") + imag + "j";
}

}  // namespace

std::string decimal_text(Dtype dtype, std::uint64_t bits) {
  return is_float(dtype) ? float_text(dtype, bits)
                         : fmt::format("{}", integer_value(limits_of(dtype), bits));
}

std::string bits_text(Dtype dtype, std::uint64_t bits) {
  return fmt::format("0x{:0{}x}", bits, (info_of(dtype).bits + 3) / 4);
}

std::string value_text(Dtype dtype, std::uint64_t bits) {
  return fmt::format("{} ({})", decimal_text(dtype, bits), bits_text(dtype, bits));
}

std::string bits_text(ArrayView values, std::size_t index) {
  return text_of_parts(values, index, bits_text);
}

std::string value_text(ArrayView values, std::size_t index) {
  return fmt::format("{} ({})", text_of_parts(values, index, decimal_text),
                     bits_text(values, index));
}

std::optional<std::uint64_t> parse_float(Dtype dtype, const std::string& text) {
  if (dtype == Dtype::f64) return parse_f64(text, FE_TONEAREST);
  const auto below = parse_f64(text, FE_DOWNWARD);
  const auto above = parse_f64(text, FE_UPWARD);
  if (!below || !above) return std::nullopt;
  const FloatFormat format = format_of(dtype);
  if (!has_values_like(format, std::bit_cast<double>(*above))) return std::nullopt;
  // With no fraction, the code 0 is no zero but the binade below the least normal one.
  const double halfway_to_normal = std::ldexp(0.75, format.min_exponent());
  if (format.fraction_bits == 0 && std::bit_cast<double>(*below) < halfway_to_normal) return 0;
  // Of the two doubles around an inexact value, the odd one is no tie of a narrower type, and lies
  // on the same side of every such tie as the value does.
  return format.from_double(std::bit_cast<double>(*below % 2 == 1 ? *below : *above));
}

}  // namespace ulpgate
