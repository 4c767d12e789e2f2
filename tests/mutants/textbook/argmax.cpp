// The argmax of f32 in the order `numeric`, block by block.
#include <algorithm>
#include <bit>

#include "ulpgate/variant.h"

namespace ulpgate::mutated::argmax {
namespace {

std::int32_t rank(float x) {
  const auto bits = std::bit_cast<std::int32_t>(x);
  const std::int32_t magnitude = bits & 0x7fff'ffff;
  if (magnitude > 0x7f80'0000) return 0x7fc0'0000;
  return bits < 0 ? -magnitude : magnitude;
}

void kernel(std::span<const float> x, std::span<std::uint64_t> out, Order /*order*/,
            const Context& /*context*/) {
  std::uint32_t best = 0;
  for (std::uint32_t begin = 0; begin < x.size(); begin += 4096) {
    const std::size_t end = std::min<std::size_t>(begin + 4096, x.size());
    std::uint32_t local = begin;
    for (std::uint32_t i = begin + 1; i < end; ++i) {
      if (rank(x[i]) > rank(x[local])) local = i;
    }
    if (rank(x[local]) > rank(x[best])) best = local;
  }
  out[0] = best;
}

const Variant<Argmax> variant{{.name = "textbook", .order = Order::numeric}, kernel};

}  // namespace
}  // namespace ulpgate::mutated::argmax
