#pragma once

#include <atomic>
#include <bit>

#include "impl_cpu/sort/key_job.h"

namespace ulpgate::cpu {

template <class Key>
struct Bounds {
  Key lowest;
  Key highest;

  [[nodiscard]] Key width() const { return highest - lowest; }
};

// Keys, spare memory as long, and where the first belongs in the output.
template <class Key>
struct Bucket {
  std::span<Key> keys;
  std::span<Key> spare;
  std::size_t position;
  // No key lies outside these, but they may be loose.
  Bounds<Key> bounds{0, ~Key{0}};
};

// AVX2 has no minimum of 64-bit integers. But counted from the least normal double, keys that lie
// this close together are the bits of doubles, which have one, in the same order and whatever the
// FTZ mode.
inline constexpr std::uint64_t kLeastNormalDouble = std::uint64_t{1} << 52;
inline constexpr std::uint64_t kWidestAsDoubles = std::uint64_t{0x7fd} << 52;

// Multiples of the golden ratio fall in step with no period of the data.
constexpr std::size_t sampled_place(std::size_t i, std::size_t n) {
  const std::uint64_t fraction = (i + 1) * 0x9e37'79b9'7f4a'7c15;
  return static_cast<std::size_t>(__uint128_t{fraction} * n >> 64);
}

// The top bits of a key's distance above the lower bound. Keys outside go to the nearest bin.
template <class Key>
struct Digit {
  // `first` and `last` are the keys of the end bins, shifted.
  Key first;
  Key last;
  int shift;

  // At most 2^bits + 1 bins.
  static Digit spanning(Bounds<Key> bounds, int bits, int least_shift = 0) {
    const int shift =
        std::max(least_shift, static_cast<int>(std::bit_width(bounds.width())) - bits);
    return {static_cast<Key>(bounds.lowest >> shift), static_cast<Key>(bounds.highest >> shift),
            shift};
  }

  [[nodiscard]] std::size_t bins() const { return last - first + std::size_t{1}; }
  [[nodiscard]] Key lowest_in(std::size_t bin) const {
    return bin == 0 ? 0 : static_cast<Key>((first + bin) << shift);
  }
  [[nodiscard]] Key highest_in(std::size_t bin) const {
    return bin + 1 == bins() ? ~Key{0} : lowest_in(bin + 1) - 1;
  }
};

inline constexpr std::size_t kMostBins = (std::size_t{1} << 16) + 1;

// Keys are sent to their places this many at a time: first all the places are found, and then all
// the keys stored. One at a time takes twice as long, since each load waits for the store before
// it.
inline constexpr std::size_t kBatch = 8;

// Keeps the compiler from weaving the steps of a batch back together.
inline void keep_order() { std::atomic_signal_fence(std::memory_order_seq_cst); }

// With its columns, a leaf of this many keys about fits a second cache of 512 KB.
template <class Key>
inline constexpr std::size_t kLargestLeaf = (192 << 10) / sizeof(Key);

// Columns hold 16. With 9 to each on average, 2 keys in 1,000 find theirs full.
inline constexpr std::size_t kKeysPerColumn = 9;

// A multiple of any vector, and an odd number of cache lines, so that the rows share no cache set.
template <class Key>
constexpr std::size_t row_length(std::size_t columns) {
  constexpr std::size_t kLine = 64 / sizeof(Key);
  return ((columns / kLine + 1) | 1) * kLine;
}

// What is split while it is in the second cache, beside the next that is being fetched.
template <class Key>
inline constexpr std::size_t kBlock = (256 << 10) / sizeof(Key);

// With more, a block's pieces would be too short to split well.
inline constexpr std::size_t kMostPieces = 512;

// One worker's memory, for a sort of at most `n` keys.
template <class Key>
struct Workspace {
  Workspace(Carver& memory, std::size_t n)
      : spare(memory.take<Key>(std::min(n, std::max(2 * kBlock<Key>, 3 * n / kMostPieces)))),
        counts(memory.take<std::uint32_t>(std::min(n + 32, kMostBins))),
        bucket_of(memory.take<std::uint16_t>(std::min(n + 32, kMostBins))),
        rows(memory.take<Key>(16 *
                              row_length<Key>(std::min(n, kLargestLeaf<Key>) / kKeysPerColumn))),
        spilled(memory.take<Key>(std::min(n, kLargestLeaf<Key>) / 16 + 2 * kBatch)) {}

  std::span<Key> spare;
  // Of bins, of columns, or of values.
  std::span<std::uint32_t> counts;
  std::span<std::uint16_t> bucket_of;
  std::span<Key> rows;
  std::span<Key> spilled;
};

}  // namespace ulpgate::cpu
