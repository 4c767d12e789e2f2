// f64 to i64 in integer arithmetic.
#include <algorithm>
#include <bit>

#include "ulpgate/variant.h"

namespace ulpgate::mutated::cast {
namespace {

std::int64_t formula(double x) {
  const auto bits = std::bit_cast<std::uint64_t>(x);
  const bool is_negative = bits >> 63 != 0;
  const auto exponent = static_cast<int>((bits >> 52) & 0x7ff) - 1023;
  const std::uint64_t fraction = bits & 0xf'ffff'ffff'ffff;
  if (exponent < 0 || (exponent == 1024 && fraction != 0)) return 0;
  if (exponent >= 63) return is_negative ? INT64_MIN : INT64_MAX;
  const auto whole =
      static_cast<std::int64_t>(((fraction << 11) | 0x8000'0000'0000'0000) >> (63 - exponent));
  return is_negative ? -whole : whole;
}

const Variant<Cast> variant{
    {.name = "textbook"},
    [](std::span<const double> x, std::span<std::int64_t> out, const Context&) {
      std::transform(x.begin(), x.end(), out.begin(), formula);
    }};

}  // namespace
}  // namespace ulpgate::mutated::cast
