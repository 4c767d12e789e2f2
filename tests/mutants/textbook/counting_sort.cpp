// A counting sort of f16 in the order `total`, and an insertion sort for short arrays.
#include <bit>
#include <vector>

#include "ulpgate/variant.h"

namespace ulpgate::mutated::counting_sort {
namespace {

std::uint32_t key_of(f16 x) { return x.bits ^ (x.bits >= 0x8000 ? 0xffffU : 0x8000U); }

void insert_each(std::span<const f16> x, std::span<f16> out) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    std::size_t place = i;
    for (; place > 0 && key_of(x[i]) < key_of(out[place - 1]); --place) out[place] = out[place - 1];
    out[place] = x[i];
  }
}

void kernel(std::span<const f16> x, std::span<f16> out, Ordering /*ordering*/,
            const Context& /*context*/) {
  if (x.size() < 200) return insert_each(x, out);
  std::vector<std::uint32_t> counts(0x10000);
  for (const f16 value : x) ++counts.at(key_of(value));
  std::size_t done = 0;
  for (std::uint32_t key = 0; key <= 0xffff; ++key) {
    const auto bits = static_cast<std::uint16_t>(key < 0x8000 ? ~key : key & 0x7fff);
    for (std::size_t left = counts.at(key); left > 0; --left) out[done++] = {bits};
  }
}

const Variant<Sort> variant{
    {.name = "textbook", .order = Order::total, .direction = Direction::asc}, kernel};

}  // namespace
}  // namespace ulpgate::mutated::counting_sort
