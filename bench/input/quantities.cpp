#include "bench/input/quantities.h"

#include <bit>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <string>

#include "core/text.h"
#include "core/usage_error.h"
#include "validate/numbers/value_text.h"

namespace ulpgate {
namespace {

// A long double holds every 64-bit integer. What is too small for it must not pass for 0.
std::optional<long double> read_decimal(const std::string& text) {
  if (text.empty() || text.find_first_not_of("0123456789.eE+-") != std::string::npos) {
    return std::nullopt;
  }
  char* end = nullptr;
  errno = 0;
  const long double value = std::strtold(text.c_str(), &end);
  if (errno == ERANGE && value == 0) return std::nullopt;
  return end == text.c_str() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<long double> read_power(std::string_view text) {
  const std::vector<std::string> parts = split(text, "^");
  const auto base = read_decimal(parts.front());
  if (parts.size() == 1) return base;
  const auto exponent = read_decimal(parts.back());
  if (parts.size() > 2 || !base || *base < 0 || !exponent) return std::nullopt;
  const long double power = std::pow(*base, *exponent);
  return power == 0 && *base != 0 ? std::nullopt : std::optional(power);
}

}  // namespace

std::uint64_t parse_count(std::string_view flag, std::string_view text, std::uint64_t lowest,
                          std::uint64_t highest) {
  const auto value = read_power(trim(text));
  if (!value || *value != std::floor(*value)) {
    throw UsageError("{} takes a whole number, written like 1024, 1e3 or 2^10, not {}", flag,
                     quote(text));
  }
  if (*value < static_cast<long double>(lowest) || *value > static_cast<long double>(highest)) {
    throw UsageError("{} {} is outside the limits, {} to {}", flag, quote(text),
                     with_commas(lowest), with_commas(highest));
  }
  return static_cast<std::uint64_t>(*value);
}

Size parse_size(std::string_view flag, std::string_view text, std::uint64_t highest) {
  const std::vector<std::string> axes = split(join(split(lower_case(text), "×"), "x"), "x");
  if (axes.size() == 1) return {parse_count(flag, text, 0, highest)};
  Size size{1};
  for (const std::string& axis : axes) {
    // 0x10 is more likely to be meant as 16.
    if (!read_power(trim(axis)) || (&axis != &axes.back() && read_power(trim(axis)) == 0)) {
      throw UsageError(
          "{} takes a whole number like 1024, 1e3 or 2^10, or rows by columns like 16x50257, not "
          "{}",
          flag, quote(text));
    }
    size.cols = parse_count(flag, axis, 0, highest);
    if (__uint128_t{size.n} * *size.cols > highest) {
      throw UsageError("{} {} is outside the limits, 0 to {}", flag, quote(text),
                       with_commas(highest));
    }
    size.n *= *size.cols;
  }
  return size;
}

// A list like 100,200,300 is meant as one. A group with a leading zero, or groups that make a power
// of two, are not.
void refuse_digit_groups(std::string_view flag, std::string_view list) {
  std::string digits;
  for (const std::string& item : split(trim(list), ",")) {
    const bool is_group = !item.empty() && item.size() <= 3 &&
                          item.find_first_not_of("0123456789") == std::string::npos;
    if (!is_group || item.size() < 3 || digits.empty()) {
      digits = is_group ? item : "";
      continue;
    }
    digits += item;
    if (item.front() != '0' && !std::has_single_bit(std::strtoull(digits.c_str(), nullptr, 10))) {
      continue;
    }
    throw UsageError(
        "{} {} seems to have commas between thousands, but a comma here starts another number; "
        "leave them out, or for a list put a space after each",
        flag, quote(list));
  }
}

double parse_seconds(std::string_view flag, std::string_view text) {
  constexpr long double kLongest = 1e6;
  std::string number = lower_case(trim(text));
  if (number.ends_with('s')) number.pop_back();
  const auto value = read_decimal(number);
  if (!value || *value > kLongest || static_cast<double>(*value) <= 0) {
    throw UsageError("{} takes seconds above 0 and up to 1e6, written like 0.1 or 0.1s, not {}",
                     flag, quote(text));
  }
  return static_cast<double>(*value);
}

double parse_real(std::string_view flag, std::string_view text) {
  const std::string number = lower_case(trim(text));
  // Elsewhere such a text is a bit pattern, and here it would silently be an integer.
  const bool bare_hex = number.find('x') != std::string::npos && !contains(number, 'p');
  const auto bits = parse_float(Dtype::f64, number);
  if (!bits || bare_hex) {
    throw UsageError("{} takes a number, written like -10, 0.01 or 0x1p-10, not {}", flag,
                     quote(text));
  }
  return std::bit_cast<double>(*bits);
}

}  // namespace ulpgate
