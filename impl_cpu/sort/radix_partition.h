// The radix sort's scatter: count the keys by a digit, join neighbouring bins into buckets of
// like size, and scatter. Floats crowd into a few exponents, so the bins alone would be uneven.
#pragma once

#include <array>
#include <bit>

#include "impl_cpu/sort/radix_vectors.h"

namespace ulpgate::cpu {

// More streams of stores than this overrun the first cache.
inline constexpr std::size_t kUsualBuckets = 1024;
// Any two neighbours together are too large, and that is all that is sure.
inline constexpr std::size_t kMostBuckets = 2 * kUsualBuckets + 1;

struct Buckets {
  struct Entry {
    std::size_t end;
    // Its first and last bins that hold a key.
    std::uint32_t first_bin;
    std::uint32_t last_bin;
  };
  std::array<Entry, kMostBuckets> entries;
  std::size_t count = 0;

  [[nodiscard]] Chunk operator[](std::size_t i) const {
    return {i, i == 0 ? 0 : entries[i - 1].end, entries[i].end};
  }
};

template <class Key>
class Partition {
 public:
  // There is a workspace for each worker.
  Partition(const ReadKeys<Key>& read, std::size_t n, Digit<Key> digit,
            std::span<const Workspace<Key>> workspaces)
      : read_(read), n_(n), digit_(digit), workspaces_(workspaces) {}

  // A bucket has at most `depth` keys, unless it is one bin. `depth` must be above
  // n / kUsualBuckets.
  [[nodiscard]] Buckets scatter(std::span<Key> into, std::size_t depth) const {
    on_each_worker([&](Chunk chunk) { count(chunk); });
    const Buckets buckets = join_bins(depth);
    on_each_worker(
        [&](Chunk chunk) { count_by_bucket(workspaces_[chunk.index].counts, buckets.count); });
    on_each_worker([&](Chunk chunk) { scatter_chunk(chunk, buckets, into); });
    return buckets;
  }

 private:
  template <class Body>
  void on_each_worker(const Body& body) const {
    for_each_chunk(n_, static_cast<int>(workspaces_.size()), body);
  }

  // Calls `use(keys, digits, count)` for each stretch. The digits are made in vectors.
  template <class Use>
  void for_each_digit(Chunk chunk, const Use& use) const {
    const auto make_digits = radix_steps<Key>().make_digits;
    alignas(64) std::array<Key, kStretch> keys;
    alignas(64) std::array<std::uint32_t, kStretch> digits;
    for_each_stretch(chunk, [&](std::size_t begin, std::size_t count) {
      read_(begin, std::span(keys).first(count));
      // The last vector of a short stretch reads on past it.
      if (count < kStretch) std::fill_n(&keys[count], std::min(kWidestVector, kStretch - count), 0);
      make_digits(keys.data(), count, digit_, digits.data());
      use(keys.data(), digits.data(), count);
    });
  }

  void count(Chunk chunk) const {
    std::uint32_t* const counts = workspaces_[chunk.index].counts.first(digit_.bins()).data();
    std::fill_n(counts, digit_.bins(), 0);
    for_each_digit(chunk,
                   [counts](const Key* /*keys*/, const std::uint32_t* digits, std::size_t count) {
                     std::size_t i = 0;
                     for (; i + kBatch <= count; i += kBatch) {
                       std::array<std::size_t, kBatch> batch;
#pragma GCC unroll 8
                       for (std::size_t k = 0; k < kBatch; ++k) batch[k] = digits[i + k];
                       keep_order();
#pragma GCC unroll 8
                       for (const std::size_t digit : batch) ++counts[digit];
                     }
                     for (; i < count; ++i) ++counts[digits[i]];
                   });
  }

  // In the first worker's spare. A scatter is of too few keys for a total to overflow.
  [[nodiscard]] const std::uint32_t* add_up_counts() const {
    auto* const totals = reinterpret_cast<std::uint32_t*>(workspaces_[0].spare.data());
    const std::size_t workers = workspaces_.size();
    for_each_chunk(digit_.bins() * workers, static_cast<int>(workers), [&](Chunk chunk) {
      const Chunk bins{0, chunk.begin / workers, chunk.end / workers};
      std::fill(totals + bins.begin, totals + bins.end, 0);
      for (const Workspace<Key>& workspace : workspaces_) {
        for (std::size_t bin = bins.begin; bin < bins.end; ++bin)
          totals[bin] += workspace.counts[bin];
      }
    });
    return totals;
  }

  [[nodiscard]] Buckets join_bins(std::size_t depth) const {
    const std::size_t bins = digit_.bins();
    const std::uint32_t* totals = workspaces_[0].counts.data();
    if (workspaces_.size() > 1) totals = add_up_counts();
    Buckets buckets;
    std::size_t start = 0;
    std::size_t position = 0;
    for (std::uint32_t bin = 0; bin < bins; ++bin) {
      const std::size_t size = totals[bin];
      if (size > 0) {
        if (buckets.count == 0 || position + size - start > depth) {
          buckets.entries[buckets.count++].first_bin = bin;
          start = position;
        }
        buckets.entries[buckets.count - 1].end = position += size;
        buckets.entries[buckets.count - 1].last_bin = bin;
      }
      bucket_of()[bin] = static_cast<std::uint16_t>(std::max<std::size_t>(buckets.count, 1) - 1);
    }
    return buckets;
  }

  // In place, since no bin comes before its bucket. One worker has no use for it.
  void count_by_bucket(std::span<std::uint32_t> counts, std::size_t buckets) const {
    if (workspaces_.size() == 1) return;
    for (std::size_t bucket = 0, bin = 0, bins = digit_.bins(); bucket < buckets; ++bucket) {
      std::uint32_t size = 0;
      for (; bin < bins && bucket_of()[bin] == bucket; ++bin) size += counts[bin];
      counts[bucket] = size;
    }
  }

  // Each worker's keys follow those of the workers before it, which keeps ties in order.
  void scatter_chunk(Chunk chunk, const Buckets& buckets, std::span<Key> into) const {
    std::array<Key*, kMostBuckets> places;
    for (std::size_t i = 0; i < buckets.count; ++i) places[i] = into.data() + buckets[i].begin;
    for (const Workspace<Key>& earlier : workspaces_.first(chunk.index)) {
      for (std::size_t i = 0; i < buckets.count; ++i) places[i] += earlier.counts[i];
    }
    for_each_digit(chunk, [&](const Key* keys, const std::uint32_t* digits, std::size_t count) {
      send({keys, count}, digits, bucket_of(), places.data());
    });
  }

  static void send(std::span<const Key> keys, const std::uint32_t* digits,
                   const std::uint16_t* table, Key** places) {
    std::size_t i = 0;
    for (; i + kBatch <= keys.size(); i += kBatch) {
      std::array<std::size_t, kBatch> targets;
      std::array<Key*, kBatch> batch;
#pragma GCC unroll 8
      for (std::size_t k = 0; k < kBatch; ++k) targets[k] = table[digits[i + k]];
      keep_order();
#pragma GCC unroll 8
      for (std::size_t k = 0; k < kBatch; ++k) batch[k] = places[targets[k]]++;
      keep_order();
#pragma GCC unroll 8
      for (std::size_t k = 0; k < kBatch; ++k) {
        *batch[k] = keys[i + k];
        __builtin_prefetch(reinterpret_cast<const std::byte*>(batch[k]) + 64, 1);
      }
    }
    for (; i < keys.size(); ++i) *places[table[digits[i]]]++ = keys[i];
  }

  [[nodiscard]] std::uint16_t* bucket_of() const { return workspaces_[0].bucket_of.data(); }

  const ReadKeys<Key>& read_;
  std::size_t n_;
  Digit<Key> digit_;
  std::span<const Workspace<Key>> workspaces_;
};

}  // namespace ulpgate::cpu
