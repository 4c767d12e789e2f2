// The tuned radix sort, which first sees what it can count instead of moving.
#include "impl_cpu/sort/by_counting.h"
#include "impl_cpu/sort/radix_sort.h"
#include "impl_cpu/sort/split_sort.h"
#include "impl_cpu/sort/tally.h"
#include "impl_cpu/sort/through_keys.h"

namespace ulpgate::cpu {
namespace {

template <class Bits>
void radix(std::span<const Bits> x, std::span<Bits> out, KeyCodec<Bits> codec,
           const Context& context) {
  if constexpr (sizeof(Bits) == 2) {
    if (x.size() >= kShortestCounted) return count_every_value(x, out, codec, context);
  } else {
    if (split_steps<Bits>().sort_if_short(x, out.data(), codec)) return;
    if (sort_by_tally(x, out, codec, context)) return;
  }
  sort_bits<RadixSort>(x, out, codec, context);
}

std::size_t scratch_bytes(const Shape& shape) {
  if (size_of(shape.types.dtype) > 2) return sort_bytes<RadixSort>(shape) + tally_bytes(shape);
  return shape.n >= kShortestCounted ? counting_bytes(shape) : sort_bytes<RadixSort>(shape);
}

const Variant<Sort> sort{
    {.name = "radix", .threaded = true, .scratch_bytes = scratch_bytes},
    []<class T>(std::span<const T> x, std::span<T> out, Ordering ordering, const Context& context) {
      radix(bits_of(x), bits_of(out), key_codec<T>(ordering), context);
    }};

const Variant<Argsort> argsort{
    {.name = "radix", .threaded = true, .scratch_bytes = argsort_bytes<RadixSort>},
    ArgsortBy<RadixSort>{}};

}  // namespace
}  // namespace ulpgate::cpu
