// f16 to f32 in integer arithmetic.
#include <algorithm>
#include <bit>

#include "ulpgate/variant.h"

namespace ulpgate::mutated::widen {
namespace {

float formula(f16 x) {
  const std::uint32_t sign = (x.bits & 0x8000U) << 16;
  std::uint32_t fraction = x.bits & 0x3ffU;
  std::uint32_t exponent = ((x.bits >> 10) & 0x1fU) + 112;
  if (exponent == 143) {
    exponent = 255;
  } else if (exponent <= 112) {
    if (fraction == 0) return std::bit_cast<float>(sign);
    const int shift = std::countl_zero(fraction) - 21;
    fraction = (fraction << shift) & 0x3ff;
    exponent = static_cast<std::uint32_t>(113 - shift);
  }
  return std::bit_cast<float>(sign | (exponent << 23) | (fraction << 13));
}

const Variant<Convert> variant{{.name = "textbook"},
                               [](std::span<const f16> x, std::span<float> out, const Context&) {
                                 std::transform(x.begin(), x.end(), out.begin(), formula);
                               }};

}  // namespace
}  // namespace ulpgate::mutated::widen
