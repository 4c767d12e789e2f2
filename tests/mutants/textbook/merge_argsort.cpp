// A bottom-up merge sort of the indices of f32, in the order `numeric`.
#include <algorithm>
#include <bit>
#include <vector>

#include "ulpgate/variant.h"

namespace ulpgate::mutated::merge_argsort {
namespace {

std::int64_t rank(float x) {
  const auto bits = std::bit_cast<std::uint32_t>(x);
  const std::int64_t magnitude = bits & 0x7fff'ffff;
  if (magnitude > 0x7f80'0000) return 0x7f80'0001;
  return bits >> 31 != 0 ? -magnitude : magnitude;
}

void kernel(std::span<const float> x, std::span<std::uint32_t> out, Ordering /*ordering*/,
            const Context& /*context*/) {
  const std::size_t n = x.size();
  std::vector<std::uint32_t> merged(n);
  for (std::uint32_t i = 0; i < n; ++i) out[i] = i;
  for (std::size_t width = 1; width < n; width *= 2) {
    for (std::size_t begin = 0; begin < n; begin += 2 * width) {
      const std::size_t middle = std::min(begin + width, n);
      const std::size_t end = std::min(middle + width, n);
      std::size_t l = begin;
      std::size_t r = middle;
      for (std::size_t k = begin; k < end; ++k) {
        const bool takes_left = l < middle && (r == end || rank(x[out[l]]) <= rank(x[out[r]]));
        merged[k] = out[takes_left ? l++ : r++];
      }
    }
    std::copy(merged.begin(), merged.end(), out.begin());
  }
}

const Variant<Argsort> variant{
    {.name = "textbook", .order = Order::numeric, .direction = Direction::asc}, kernel};

}  // namespace
}  // namespace ulpgate::mutated::merge_argsort
