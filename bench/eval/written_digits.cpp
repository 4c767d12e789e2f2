#include "bench/eval/written_digits.h"

#include <cmath>
#include <limits>

namespace ulpgate {
namespace {

// PyTorch prints four decimals. NumPy prints eight and drops trailing zeros, so a value with fewer
// than four digits is NumPy's, or is exact.
constexpr std::size_t kFewestDigits = 4;
constexpr int kDecimalsOfNumpy = 8;

}  // namespace

std::optional<WrittenDigits> WrittenDigits::of(const std::string& word) {
  if (word.find_first_of("nx") != std::string::npos) return std::nullopt;
  const std::size_t mark = word.find_first_of("efl");
  std::string digits = word.substr(0, mark);
  const std::size_t point = digits.find('.');
  const std::size_t decimals = point == std::string::npos ? 0 : digits.size() - point - 1;
  std::erase(digits, '.');
  const std::size_t significant =
      digits.size() - std::min(digits.find_first_not_of("+-0"), digits.size());
  const long double exponent =
      mark == std::string::npos ? 0 : std::strtold(word.c_str() + mark + 1, nullptr);

  WrittenDigits written;
  written.value_ = std::strtold(word.c_str(), nullptr);
  written.unit_ = std::pow(10.0L, exponent - static_cast<long double>(decimals));
  if (std::max(significant, decimals) >= kFewestDigits) {
    written.printers_unit_ = written.unit_;
  } else if (significant > 0) {
    written.printers_unit_ = std::pow(10.0L, exponent - kDecimalsOfNumpy);
  }
  return written;
}

bool WrittenDigits::is_within(long double value, long double unit) const {
  const long double own_rounding = std::abs(value_) * std::numeric_limits<long double>::epsilon();
  return std::abs(value - value_) <= unit / 2 + 2 * own_rounding;
}

std::optional<std::uint64_t> WrittenDigits::nearest_to(FloatFormat format,
                                                       std::uint64_t wanted) const {
  if (!format.is_finite(wanted) || !std::isfinite(value_) || !std::isfinite(printers_unit_) ||
      format.is_negative(wanted) != std::signbit(value_)) {
    return std::nullopt;
  }
  const long double nearest = std::clamp<long double>(
      format.to_double(wanted), value_ - printers_unit_ / 2, value_ + printers_unit_ / 2);
  std::uint64_t bits = format.from_double(static_cast<double>(nearest));
  const auto is_printed_so = [&] { return is_within(format.to_double(bits), printers_unit_); };
  // Rounding to the type may have left the interval.
  if (!is_printed_so())
    bits = std::abs(format.to_double(bits)) > std::abs(value_) ? bits - 1 : bits + 1;
  return is_printed_so() ? std::optional(bits) : std::nullopt;
}

}  // namespace ulpgate
