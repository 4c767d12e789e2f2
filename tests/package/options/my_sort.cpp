// A sort that asks for scratch memory, and covers one type and one order.
#include <ulpgate/variant.h>

#include <algorithm>
#include <bit>

namespace {

std::int64_t flip_negatives(std::int64_t bits) { return bits < 0 ? bits ^ INT64_MAX : bits; }

void my_sort(std::span<const double> x, std::span<double> out, ulpgate::Ordering ordering,
             const ulpgate::Context& context) {
  const std::span keys(reinterpret_cast<std::int64_t*>(context.scratch.data()), x.size());
  std::transform(x.begin(), x.end(), keys.begin(),
                 [](double value) { return flip_negatives(std::bit_cast<std::int64_t>(value)); });
  std::sort(keys.begin(), keys.end());
  if (ordering.direction == ulpgate::Direction::desc) std::reverse(keys.begin(), keys.end());
  std::transform(keys.begin(), keys.end(), out.begin(),
                 [](std::int64_t key) { return std::bit_cast<double>(flip_negatives(key)); });
}

const ulpgate::Variant<ulpgate::Sort> registration{
    {.name = "mine",
     .order = ulpgate::Order::total,
     .scratch_bytes = [](const ulpgate::Shape& shape) { return shape.n * sizeof(std::int64_t); }},
    my_sort};

}  // namespace
