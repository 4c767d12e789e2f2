// Most-significant-digit radix sort. One scatter takes the keys to buckets that fit the cache, and
// each is finished there. A bucket that is still too large or too uneven is scattered again, by
// the digits of its own narrower range, so the work on a key is bounded by the key's width.
#include "impl_cpu/sort/radix_sort.h"

#include <atomic>
#include <limits>

#include "impl_cpu/isa.h"
#include "impl_cpu/sort/radix_partition.h"

namespace ulpgate::cpu {
namespace {

constexpr std::size_t kLongestInsertion = 16;
// Below this, one worker does it all, with no sample.
constexpr std::size_t kShortestShared = 2 * kSmallestChunk;
// Smaller leaves take more buckets, which costs the scatter more than it saves them.
template <class Key>
constexpr std::size_t kIdealLeaf = (16 << 10) / sizeof(Key);

template <class Key>
void insertion_sort(std::span<Key> keys) {
  for (std::size_t i = 1; i < keys.size(); ++i) {
    const Key key = keys[i];
    std::size_t place = i;
    for (; place > 0 && keys[place - 1] > key; --place) keys[place] = keys[place - 1];
    keys[place] = key;
  }
}

// For bounds that are closer together than there are keys.
template <class Key>
void counting_sort(std::span<Key> keys, Bounds<Key> bounds, std::uint32_t* counts) {
  std::fill_n(counts, bounds.width() + 1, 0);
#pragma GCC unroll 4
  for (const Key key : keys) ++counts[key - bounds.lowest];
  // Writing too many, which the next value overwrites, costs less than a mispredicted loop.
  constexpr std::size_t kBurst = 64 / sizeof(Key);
  Key* place = keys.data();
  const Key* const end = place + keys.size();
  for (Key offset = 0; offset <= bounds.width(); ++offset) {
    Key* const next = place + counts[offset];
    if (next + kBurst > end) {
      std::fill(place, next, bounds.lowest + offset);
    } else {
      do {
        std::fill_n(place, kBurst, bounds.lowest + offset);
        place += kBurst;
      } while (place < next);
    }
    place = next;
  }
}

template <class Key>
std::size_t depth_for(std::size_t n) {
  return std::max(kIdealLeaf<Key>, n / kUsualBuckets + 1);
}

// The bounds of all but the outliers, and bins fine enough for where the keys are densest.
template <class Key>
Digit<Key> digit_by_sample(const ReadKeys<Key>& read, std::size_t n) {
  constexpr std::size_t kSamples = 256;
  constexpr std::size_t kFew = 8;
  std::array<Key, kSamples> sample;
  for (std::size_t i = 0; i < kSamples; ++i) {
    // Multiples of the golden ratio fall in step with no period of the data.
    const std::uint64_t fraction = i * 0x9e37'79b9'7f4a'7c15;
    const auto place = static_cast<std::size_t>(__uint128_t{fraction} * n >> 64);
    read(place, std::span(sample).subspan(i, 1));
  }
  std::ranges::sort(sample);
  Bounds<Key> bounds{sample[kFew], sample[kSamples - 1 - kFew]};
  const Key margin = bounds.width() / 2 + 1;
  bounds.lowest -= std::min(margin, bounds.lowest);
  bounds.highest += std::min<Key>(margin, ~bounds.highest);
  Key densest = bounds.width();
  for (std::size_t i = kFew; i < kSamples; ++i)
    densest = std::min<Key>(densest, sample[i] - sample[i - kFew]);
  // A few bins to a bucket there. More would only push the table of them out of the cache.
  const auto finer = std::bit_width(n / depth_for<Key>(n)) / 2 + 1;
  const auto bits = std::bit_width(bounds.width()) - std::bit_width(densest) + finer;
  return Digit<Key>::spanning(
      bounds,
      static_cast<int>(std::min<std::size_t>(bits, std::bit_width(std::min(n, kMostBins)) - 1)), 1);
}

template <class Key>
class Sorter {
 public:
  explicit Sorter(const KeyJob<Key>& job) : job_(job) {
    Carver memory(job.workspaces);
    const std::size_t n = job.first.size();
    workspaces_.reserve(worker_count(n, job.threads));
    while (workspaces_.size() < worker_count(n, job.threads)) workspaces_.emplace_back(memory, n);
  }

  void sort() const {
    if (job_.first.size() >= kShortestShared)
      return share(job_.read, {job_.first, job_.second, 0}, true);
    job_.read(0, job_.first);
    finish({job_.first, job_.second, 0}, workspaces_[0]);
  }

 private:
  // Keys, the spare memory at the same positions, and the first of those positions.
  struct Bucket {
    std::span<Key> keys;
    std::span<Key> spare;
    std::size_t position;
    // No key lies outside these, but they may be loose.
    Bounds<Key> bounds{0, ~Key{0}};

    [[nodiscard]] Bucket part(const Buckets& buckets, std::size_t i, Digit<Key> digit) const {
      const Chunk chunk = buckets[i];
      return {chunk.of(keys),
              chunk.of(spare),
              position + chunk.begin,
              {std::max(bounds.lowest, digit.lowest_in(buckets.entries[i].first_bin)),
               std::min(bounds.highest, digit.highest_in(buckets.entries[i].last_bin))}};
    }
    [[nodiscard]] Bucket swapped() const { return {spare, keys, position, bounds}; }
  };

  // Returns false for keys that need another scatter, and then has left their exact bounds.
  bool sort_in_cache(Bucket& bucket, const Workspace<Key>& workspace) const {
    const std::span<Key> keys = bucket.keys;
    const std::size_t n = keys.size();
    if (n <= kLongestInsertion) insertion_sort(keys);
    if (n <= kLongestInsertion || std::ranges::is_sorted(keys)) return true;
    const auto attempt = [&](std::size_t columns) {
      if (bucket.bounds.width() < std::min(n, kMostBins)) {
        run_on_best_isa([](auto... args) { counting_sort(args...); }, keys, bucket.bounds,
                        workspace.counts.data());
        return true;
      }
      return n <= kLargestLeaf<Key> && steps_.sort_leaf(keys, bucket.bounds, columns, workspace);
    };
    const bool is_inner = bucket.bounds.lowest > 0 && bucket.bounds.highest < ~Key{0};
    if (is_inner && attempt(n / kKeysPerColumn)) return true;
    bucket.bounds = steps_.bounds_of(keys);
    return attempt(is_inner ? most_columns<Key>(n) : n / kKeysPerColumn);
  }

  // On one thread.
  void finish(Bucket bucket, const Workspace<Key>& workspace) const {  // NOLINT(misc-no-recursion)
    if (sort_in_cache(bucket, workspace)) return job_.write(bucket.position, bucket.keys);
    const std::size_t n = bucket.keys.size();
    const auto digit = Digit<Key>::spanning(
        bucket.bounds, std::clamp(static_cast<int>(std::bit_width(n)) - 3, 4, 12));
    const std::size_t depth =
        n <= kLargestLeaf<Key> ? std::max(n / 16, kLongestInsertion) : depth_for<Key>(n);
    const ReadKeys<Key> read = reader_of<Key>(bucket.keys);
    const Buckets buckets =
        Partition<Key>(read, n, digit, {&workspace, 1}).scatter(bucket.spare, depth);
    for (std::size_t i = 0; i < buckets.count; ++i)
      finish(bucket.swapped().part(buckets, i, digit), workspace);
  }

  // On all the threads: scatters what `read` gives into `into.keys`, and sorts it from there.
  // NOLINTNEXTLINE(misc-no-recursion)
  void share(const ReadKeys<Key>& read, Bucket into, bool by_sample) const {
    const std::size_t n = into.keys.size();
    if (pass_on_if_sorted(read, n, into.position, false)) return;
    // Reversing writes over keys that a bucket has yet to read.
    if (by_sample && pass_on_if_sorted(read, n, into.position, true)) return;

    const auto workspaces = std::span(workspaces_).first(worker_count(n, job_.threads));
    const Digit<Key> digit =
        by_sample ? digit_by_sample(read, n) : Digit<Key>::spanning(shared_bounds(into.spare), 15);
    const Buckets buckets =
        Partition<Key>(read, n, digit, workspaces).scatter(into.keys, depth_for<Key>(n));
    // A bucket that would keep the other threads waiting is shared in its turn.
    const std::size_t too_long =
        workspaces.size() == 1 ? n + 1 : std::max(kShortestShared, n / workspaces.size() / 4);
    std::atomic<std::size_t> next = 0;
    for_each_worker(n, job_.threads, [&](Chunk worker) {
      for (std::size_t i = next++; i < buckets.count; i = next++) {
        const Bucket bucket = into.part(buckets, i, digit);
        if (bucket.keys.size() < too_long) finish(bucket, workspaces[worker.index]);
      }
    });
    for (std::size_t i = 0; i < buckets.count; ++i) {
      const Bucket bucket = into.part(buckets, i, digit);
      if (bucket.keys.size() >= too_long)
        share(reader_of<Key>(bucket.keys), bucket.swapped(), false);
    }
  }

  [[nodiscard]] Bounds<Key> shared_bounds(std::span<const Key> keys) const {
    std::vector<Key> ends(2 * worker_count(keys.size(), job_.threads));
    for_each_worker(keys.size(), job_.threads, [&](Chunk chunk) {
      const Bounds<Key> bounds = steps_.bounds_of(chunk.of(keys));
      ends[2 * chunk.index] = bounds.lowest;
      ends[2 * chunk.index + 1] = bounds.highest;
    });
    return steps_.bounds_of(ends);
  }

  // Keys in no order are found out in the first stretch.
  [[nodiscard]] bool pass_on_if_sorted(const ReadKeys<Key>& read, std::size_t n,
                                       std::size_t position, bool backwards) const {
    const auto read_in_turn = [&](std::size_t begin, std::span<Key> keys) {
      read(backwards ? n - begin - keys.size() : begin, keys);
      if (backwards) run_on_best_isa(std::ranges::reverse, keys);
    };
    std::atomic<bool> sorted = true;
    const auto check = [&](Chunk chunk) {
      std::array<Key, kStretch + 1> keys;
      for (std::size_t begin = chunk.begin; begin < chunk.end && sorted; begin += kStretch) {
        const std::span<Key> stretch = std::span(keys).first(std::min(keys.size(), n - begin));
        read_in_turn(begin, stretch);
        run_on_best_isa(
            [&sorted](std::span<const Key> all) {
              Key descents = 0;
              for (std::size_t i = 1; i < all.size(); ++i)
                descents += static_cast<Key>(all[i] < all[i - 1]);
              if (descents > 0) sorted = false;
            },
            stretch);
      }
    };
    check({0, 0, 1});
    if (sorted) for_each_chunk(n, job_.threads, check);
    if (!sorted) return false;
    for_each_chunk(n, job_.threads, [&](Chunk chunk) {
      std::array<Key, kStretch> keys;
      for_each_stretch(chunk, [&](std::size_t begin, std::size_t count) {
        read_in_turn(begin, std::span(keys).first(count));
        job_.write(position + begin, std::span(keys).first(count));
      });
    });
    return true;
  }

  const KeyJob<Key>& job_;
  RadixSteps<Key> steps_ = radix_steps<Key>();
  std::vector<Workspace<Key>> workspaces_;
};

}  // namespace

template <class Key>
void RadixSort::sort(const KeyJob<Key>& job) {
  Sorter<Key>(job).sort();
}

template void RadixSort::sort(const KeyJob<std::uint32_t>& job);
template void RadixSort::sort(const KeyJob<std::uint64_t>& job);

}  // namespace ulpgate::cpu
