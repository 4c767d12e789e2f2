// A radix sort of f64 by bytes, the least significant first, in the order `total`.
#include <algorithm>
#include <bit>
#include <vector>

#include "ulpgate/variant.h"

namespace ulpgate::mutated::radix_sort {
namespace {

std::size_t digit_of(double x, int shift) {
  const auto bits = std::bit_cast<std::uint64_t>(x);
  const std::uint64_t key = bits >> 63 != 0 ? ~bits : bits | 0x8000'0000'0000'0000;
  return (key >> shift) & 0xff;
}

void kernel(std::span<const double> x, std::span<double> out, Ordering /*ordering*/,
            const Context& /*context*/) {
  std::vector<double> from(x.begin(), x.end());
  for (int shift = 0; shift < 64; shift += 8) {
    std::array<std::uint32_t, 257> starts{};
    for (const double value : from) ++starts.at(digit_of(value, shift) + 1);
    for (std::size_t digit = 1; digit < 256; ++digit) starts.at(digit) += starts.at(digit - 1);
    for (const double value : from) out[starts.at(digit_of(value, shift))++] = value;
    std::copy(out.begin(), out.end(), from.begin());
  }
}

const Variant<Sort> variant{
    {.name = "textbook", .order = Order::total, .direction = Direction::asc}, kernel};

}  // namespace
}  // namespace ulpgate::mutated::radix_sort
