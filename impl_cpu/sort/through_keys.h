// Makes `sort` and `argsort` kernels out of an Algorithm, which has `sort(KeyJob<Key>)` and
// `workspace_bytes<Key>(n)` for one worker.
#pragma once

#include "impl_common/sort_keys.h"
#include "impl_cpu/elementwise.h"
#include "impl_cpu/sort/tie_break.h"
#include "ulpgate/variant.h"

namespace ulpgate::cpu {

// The keys live in `first` if that is given, and otherwise in the scratch memory.
template <class Algorithm, class Key>
[[gnu::always_inline]] inline JobMemory<Key> carve_job(Carver& scratch, std::size_t n, int threads,
                                                       Key* first, bool needs_first) {
  return {
      .first = needs_first ? scratch.take<Key>(n) : std::span<Key>(first, first == nullptr ? 0 : n),
      .second = scratch.take<Key>(n),
      .workspaces = scratch.take<std::byte>(worker_count(n, threads) *
                                            Algorithm::template workspace_bytes<Key>(n)),
      .threads = threads};
}

template <class Algorithm, class Key>
std::size_t job_bytes(const Shape& shape, bool needs_first) {
  Carver sizer;
  carve_job<Algorithm, Key>(sizer, shape.n, shape.threads, nullptr, needs_first);
  return sizer.used();
}

template <class Algorithm>
std::size_t sort_bytes(const Shape& shape) {
  const std::size_t width = size_of(shape.types.dtype);
  return width == 8 ? job_bytes<Algorithm, std::uint64_t>(shape, false)
                    : job_bytes<Algorithm, std::uint32_t>(shape, width == 2);
}

template <class Algorithm>
std::size_t argsort_bytes(const Shape& shape) {
  return job_bytes<Algorithm, std::uint64_t>(shape, true);
}

template <class Algorithm, class Bits, class Key>
void sort_bits_in(const JobMemory<Key>& memory, std::span<const Bits> x, std::span<Bits> out,
                  KeyCodec<Bits> codec) {
  const auto read = [&](std::size_t begin, std::span<Key> keys) {
    map_elements(x.subspan(begin, keys.size()), keys, 1,
                 [codec](Bits bits) { return codec.encode(bits); });
    prefetch_stretch_after(x, begin + keys.size(), keys.size());
  };
  const auto write = [&](std::size_t begin, std::span<const Key> keys) {
    map_elements(keys, out.subspan(begin, keys.size()), 1,
                 [codec](Key key) { return codec.decode(static_cast<Bits>(key)); });
  };
  Algorithm::sort(KeyJob<Key>{memory, std::cref(read), std::cref(write), std::as_bytes(x)});
}

// Keys of 16 bits are sorted as 32.
template <class Algorithm, class Bits>
void sort_bits(std::span<const Bits> x, std::span<Bits> out, KeyCodec<Bits> codec,
               const Context& context) {
  using Key = std::common_type_t<Bits, std::uint32_t>;
  Carver scratch(context.scratch);
  const JobMemory<Key> memory = carve_job<Algorithm>(
      scratch, x.size(), context.threads, reinterpret_cast<Key*>(out.data()), sizeof(Bits) == 2);
  sort_bits_in<Algorithm>(memory, x, out, codec);
}

template <class Algorithm, class Bits>
void argsort_bits(std::span<const Bits> x, std::span<std::uint32_t> out, KeyCodec<Bits> codec,
                  const Context& context) {
  using Item = std::uint64_t;
  const Packing packing(x.size());
  Carver scratch(context.scratch);
  const JobMemory<Item> memory =
      carve_job<Algorithm, Item>(scratch, x.size(), context.threads, nullptr, true);
  const auto pack = [codec, packing](const Bits* from, std::size_t first, std::span<Item> items) {
    for (std::size_t i = 0; i < items.size(); ++i)
      items[i] = packing.pack(codec.encode_with_ties(from[i]), first + i);
  };
  const auto read = [&](std::size_t begin, std::span<Item> items) {
    run_on_best_isa(pack, x.data() + begin, begin, items);
    prefetch_stretch_after(x, begin + items.size(), items.size());
  };
  const auto write = [&](std::size_t begin, std::span<const Item> items) {
    map_elements(items, out.subspan(begin, items.size()), 1,
                 [packing](Item item) { return packing.index_of(item); });
  };
  if constexpr (sizeof(Bits) < sizeof(Item)) {
    Algorithm::sort(KeyJob<Item>{memory, std::cref(read), std::cref(write), std::as_bytes(x)});
  } else {
    Algorithm::sort(
        KeyJob<Item>{memory, std::cref(read), writer_to(memory.first), std::as_bytes(x)});
    const WriteKeys<Item> write_indices = std::cref(write);
    TieBreak<Algorithm>(memory, write_indices, x, codec).run();
  }
}

template <class T>
auto bits_of(std::span<T> values) {
  using Bits = std::conditional_t<std::is_const_v<T>, const BitsOf<T>, BitsOf<T>>;
  return std::span(reinterpret_cast<Bits*>(values.data()), values.size());
}

template <class Algorithm>
struct ArgsortBy {
  template <class T>
  void operator()(std::span<const T> x, std::span<std::uint32_t> out, Ordering ordering,
                  const Context& context) const {
    argsort_bits<Algorithm>(bits_of(x), out, key_codec<T>(ordering), context);
  }
};

}  // namespace ulpgate::cpu
