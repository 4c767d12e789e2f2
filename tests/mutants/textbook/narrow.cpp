// f64 to f16 in integer arithmetic, on the two words of the f64.
#include <algorithm>
#include <bit>

#include "ulpgate/variant.h"

namespace ulpgate::mutated::narrow {
namespace {

std::uint32_t magnitude_of(std::uint32_t high, std::uint32_t low) {
  const auto exponent = static_cast<int>(high >> 20) - 1008;
  const std::uint32_t fraction = high & 0xf'ffff;
  if (high >= 0x7ff0'0000) return (fraction | low) != 0 ? 0x7e00 : 0x7c00;
  if (exponent > 30) return 0x7c00;
  if (exponent < -10) return 0;
  const int shift = 10 + std::max(1 - exponent, 0);
  const std::uint32_t significand = fraction | 0x10'0000;
  const std::uint32_t kept = significand >> shift;
  const bool half = ((significand >> (shift - 1)) & 1) != 0;
  const bool sticky = (significand << (33 - shift)) != 0 || low != 0;
  const auto binades = static_cast<std::uint32_t>(std::max(exponent - 1, 0));
  return (binades << 10) + kept + static_cast<std::uint32_t>(half && (sticky || kept % 2 != 0));
}

f16 formula(double x) {
  const auto bits = std::bit_cast<std::uint64_t>(x);
  const auto high = static_cast<std::uint32_t>(bits >> 32);
  const auto low = static_cast<std::uint32_t>(bits & 0xffff'ffff);
  return {
      static_cast<std::uint16_t>(((high >> 16) & 0x8000) | magnitude_of(high & 0x7fff'ffff, low))};
}

const Variant<Convert> variant{{.name = "textbook"},
                               [](std::span<const double> x, std::span<f16> out, const Context&) {
                                 std::transform(x.begin(), x.end(), out.begin(), formula);
                               }};

}  // namespace
}  // namespace ulpgate::mutated::narrow
