// `lt` of f64 in the order `ieee`, on the two words of each operand.
#include <algorithm>
#include <bit>

#include "ulpgate/variant.h"

namespace ulpgate::mutated::less {
namespace {

struct Words {
  bool is_negative;
  std::uint32_t high;
  std::uint32_t low;
};

Words words_of(double x) {
  const auto bits = std::bit_cast<std::uint64_t>(x);
  return {bits >> 63 != 0, static_cast<std::uint32_t>(bits >> 32) & 0x7fff'ffff,
          static_cast<std::uint32_t>(bits & 0xffff'ffff)};
}

bool is_nan(Words x) { return x.high > 0x7ff0'0000 || (x.high == 0x7ff0'0000 && x.low > 0); }

bool is_smaller(Words x, Words y) { return x.high < y.high || (x.high == y.high && x.low < y.low); }

bool formula(double left, double right) {
  const Words x = words_of(left);
  const Words y = words_of(right);
  if (is_nan(x) || is_nan(y) || (x.high | x.low | y.high | y.low) == 0) return false;
  if (x.is_negative != y.is_negative) return x.is_negative;
  return x.is_negative ? is_smaller(y, x) : is_smaller(x, y);
}

const Variant<Lt> variant{
    {.name = "textbook", .order = Order::ieee},
    [](std::span<const double> x, std::span<const double> y, std::span<std::uint8_t> out, Order,
       const Context&) { std::transform(x.begin(), x.end(), y.begin(), out.begin(), formula); }};

}  // namespace
}  // namespace ulpgate::mutated::less
