// Makes `sort` and `argsort` kernels out of an algorithm that orders unsigned keys.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "impl_common/sort_keys.h"
#include "impl_cpu/elementwise.h"
#include "ulpgate/variant.h"

namespace ulpgate::cpu {

// A key and where it came from. Read as one integer, entries are in stable order, so even an
// unstable algorithm gives the stable argsort.
template <class Word>
struct alignas(2 * sizeof(Word)) Entry {
  static_assert(std::endian::native == std::endian::little);
  Word index;
  Word key;

  friend bool operator<(const Entry& a, const Entry& b) {
    using Packed = std::conditional_t<sizeof(Word) == 4, std::uint64_t, __uint128_t>;
    return std::bit_cast<Packed>(a) < std::bit_cast<Packed>(b);
  }
};

template <class T>
using EntryOf = Entry<std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>>;

template <std::unsigned_integral Key>
Key key_of(Key key) {
  return key;
}
template <class Word>
Word key_of(const Entry<Word>& entry) {
  return entry.key;
}

inline constexpr auto key_less = [](const auto& a, const auto& b) { return key_of(a) < key_of(b); };

// An algorithm takes a job and returns the span, `items` or `spare`, that holds the result.
template <class Item>
struct SortJob {
  std::span<Item> items;
  // As long as `items` if the variant asked for a spare, and otherwise empty.
  std::span<Item> spare;
  // The rest of the scratch memory.
  std::span<std::byte> scratch;
  int key_bits;
  int threads;
};

template <class To, class From>
std::span<To> view_as(std::span<From> from) {
  return {reinterpret_cast<To*>(from.data()), from.size_bytes() / sizeof(To)};
}

// Takes `count` items off the front of `scratch`, or none if it is empty.
template <class Item>
std::span<Item> take(std::span<std::byte>& scratch, std::size_t count) {
  const std::size_t bytes = scratch.empty() ? 0 : count * sizeof(Item);
  const std::span<Item> taken = view_as<Item>(scratch.first(bytes));
  scratch = scratch.subspan(bytes);
  return taken;
}

// Sizes of scratch memory. A sort keeps its keys in the output, so needs only a spare.
inline std::size_t spare_keys(const Shape& shape) { return shape.n * size_of(shape.types.dtype); }
inline std::size_t entries(const Shape& shape) {
  return shape.n *
         (size_of(shape.types.dtype) == 8 ? sizeof(EntryOf<double>) : sizeof(EntryOf<float>));
}
inline std::size_t entries_and_spare(const Shape& shape) { return 2 * entries(shape); }

template <class Algorithm>
auto sort_on_keys(Algorithm algorithm) {
  return [algorithm]<class T>(std::span<const T> x, std::span<T> out, Ordering ordering,
                              const Context& context) {
    using Key = BitsOf<T>;
    const KeyCodec<Key> codec = key_codec<T>(ordering);
    const std::span<Key> keys = view_as<Key>(out);
    std::span<std::byte> scratch = context.scratch;
    const std::span<Key> spare = take<Key>(scratch, x.size());

    map_elements(view_as<const Key>(x), keys, context.threads,
                 [codec](Key bits) { return codec.encode(bits); });
    const std::span<Key> sorted =
        algorithm(SortJob<Key>{keys, spare, scratch, 8 * sizeof(T), context.threads});
    map_elements(sorted, keys, context.threads, [codec](Key key) { return codec.decode(key); });
  };
}

// The argsort of any keys: `make_key` maps an element to the key of its entry.
template <class T, class MakeKey, class Algorithm>
void argsort_by(std::span<const T> x, std::span<std::uint32_t> out, const Context& context,
                MakeKey make_key, Algorithm algorithm) {
  using Item = EntryOf<T>;
  std::span<std::byte> scratch = context.scratch;
  const std::span<Item> items = take<Item>(scratch, x.size());
  const std::span<Item> spare = take<Item>(scratch, x.size());

  tabulate(items, context.threads, [x, make_key](auto i) {
    return Item{static_cast<std::uint32_t>(i), make_key(x[static_cast<std::size_t>(i)])};
  });
  const std::span<Item> sorted =
      algorithm(SortJob<Item>{items, spare, scratch, 8 * sizeof(T), context.threads});
  map_elements(sorted, out, context.threads,
               [](const Item& entry) { return static_cast<std::uint32_t>(entry.index); });
}

template <class Algorithm>
auto argsort_on_keys(Algorithm algorithm) {
  return [algorithm]<class T>(std::span<const T> x, std::span<std::uint32_t> out, Ordering ordering,
                              const Context& context) {
    const auto make_key = [codec = key_codec<T>(ordering)](T value) {
      return codec.encode_with_ties(std::bit_cast<BitsOf<T>>(value));
    };
    argsort_by(x, out, context, make_key, algorithm);
  };
}

}  // namespace ulpgate::cpu
