// i64 to bf16 in integer arithmetic.
#include <algorithm>
#include <bit>

#include "ulpgate/variant.h"

namespace ulpgate::mutated::from_integer {
namespace {

bf16 formula(std::int64_t x) {
  if (x == 0) return {};
  const auto bits = static_cast<std::uint64_t>(x);
  const std::uint64_t magnitude = x < 0 ? -bits : bits;
  const int zeros = std::countl_zero(magnitude);
  const std::uint64_t aligned = magnitude << zeros;
  const std::uint64_t rest = aligned & 0xff'ffff'ffff'ffff;
  std::uint64_t result = (static_cast<std::uint64_t>(189 - zeros) << 7) + (aligned >> 56);
  if (rest + result % 2 > 0x80'0000'0000'0000) ++result;
  return {static_cast<std::uint16_t>(result | ((bits >> 48) & 0x8000))};
}

const Variant<Convert> variant{
    {.name = "textbook"}, [](std::span<const std::int64_t> x, std::span<bf16> out, const Context&) {
      std::transform(x.begin(), x.end(), out.begin(), formula);
    }};

}  // namespace
}  // namespace ulpgate::mutated::from_integer
