// The tuned radix sort, which first sees what it can count instead of moving.
#include "impl_cpu/sort/radix.h"

#include "impl_cpu/sort/by_counting.h"
#include "impl_cpu/sort/presorted.h"
#include "impl_cpu/sort/radix_sort.h"
#include "impl_cpu/sort/split_sort.h"
#include "impl_cpu/sort/tally.h"
#include "impl_cpu/sort/through_keys.h"

namespace ulpgate::cpu {
namespace {

template <class Bits>
void radix(std::span<const Bits> x, std::span<Bits> out, KeyCodec<Bits> codec,
           const Context& context) {
  if constexpr (sizeof(Bits) > 2) {
    if (split_steps<Bits>().sort_if_short(x, out.data(), codec)) return;
  }
  if (sort_if_presorted(x, out, codec, context.threads)) return;
  if constexpr (sizeof(Bits) == 2) {
    if (x.size() >= kShortestCounted) return count_every_value(x, out, codec, context);
  } else {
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
    []<class T>(std::span<const T> x, std::span<std::uint32_t> out, Ordering ordering,
                const Context& context) {
      radix_argsort(bits_of(x), out, key_codec<T>(ordering), context);
    }};

}  // namespace

template <class Bits>
void radix_argsort(std::span<const Bits> x, std::span<std::uint32_t> out, KeyCodec<Bits> codec,
                   const Context& context) {
  if (!argsort_if_presorted(x, out, codec, context.threads))
    argsort_bits<RadixSort>(x, out, codec, context);
}

template void radix_argsort(std::span<const std::uint16_t>, std::span<std::uint32_t>,
                            KeyCodec<std::uint16_t>, const Context&);
template void radix_argsort(std::span<const std::uint32_t>, std::span<std::uint32_t>,
                            KeyCodec<std::uint32_t>, const Context&);
template void radix_argsort(std::span<const std::uint64_t>, std::span<std::uint32_t>,
                            KeyCodec<std::uint64_t>, const Context&);

}  // namespace ulpgate::cpu
