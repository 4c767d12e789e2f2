// Sorts more keys than the cache holds by their most significant digit. One scatter takes them to
// buckets that fit the cache, and each is finished there.
#pragma once

#include <atomic>
#include <optional>

#include "impl_cpu/sort/radix_partition.h"
#include "impl_cpu/sort/split_sort.h"

namespace ulpgate::cpu {

template <class Key>
class ScatterSort {
 public:
  ScatterSort(const KeyJob<Key>& job, std::span<const Workspace<Key>> workspaces)
      : job_(job), workspaces_(workspaces) {}

  // Returns false, having done nothing, if the keys crowd together more than a digit can part.
  [[nodiscard]] bool sort() const {
    const std::size_t n = job_.first.size();
    if (depth_ > kLargestLeaf<Key>) return false;
    const std::optional<Digit<Key>> digit = digit_by_sample();
    if (!digit || neighbours_share_bins(*digit)) return false;
    const Buckets buckets =
        Partition<Key>(job_.read, n, *digit, workspaces_).scatter(job_.first, depth_);
    std::atomic<std::size_t> next = 0;
    for_each_worker(n, job_.threads, [&](Chunk chunk) {
      Worker<Key> worker{.leaves = Leaves(workspaces_[chunk.index])};
      for (std::size_t i = next++; i < buckets.count; i = next++) {
        const Bounds<Key> bounds{digit->lowest_in(buckets.entries[i].first_bin),
                                 digit->highest_in(buckets.entries[i].last_bin)};
        finish({buckets[i].of(job_.first), buckets[i].of(job_.second), buckets[i].begin, bounds},
               worker);
      }
    });
    return true;
  }

 private:
  // The bounds of all but the outliers, and bins fine enough for where the keys are densest.
  [[nodiscard]] std::optional<Digit<Key>> digit_by_sample() const {
    constexpr std::size_t kSamples = 256;
    constexpr std::size_t kFew = 8;
    const std::size_t n = job_.first.size();
    const std::span<Key> sample = sorted_sample(job_, workspaces_[0].spare, kSamples);
    Bounds<Key> bounds{sample[kFew], sample[kSamples - 1 - kFew]};
    const Key margin = bounds.width() / 2 + 1;
    bounds.lowest -= std::min(margin, bounds.lowest);
    bounds.highest += std::min<Key>(margin, ~bounds.highest);
    Key densest = bounds.width();
    for (std::size_t i = kFew; i < kSamples; ++i)
      densest = std::min<Key>(densest, sample[i] - sample[i - kFew]);
    // A few bins to a bucket there. More would only push the table of them out of the cache.
    const auto finer = std::bit_width(n / depth_) / 2 + 1;
    const auto bits = std::bit_width(bounds.width()) - std::bit_width(densest) + finer;
    const auto digit =
        Digit<Key>::spanning(bounds,
                             static_cast<int>(std::min<std::size_t>(
                                 bits, std::bit_width(std::min(n / 8, kMostBins)) - 1)),
                             1);
    // A bin too full for a leaf would have to be split after all.
    constexpr std::size_t kCrowd = kSamples / 8;
    for (std::size_t i = kCrowd; i < kSamples; ++i) {
      const std::size_t bins = std::min<Key>(
          (sample[i] >> digit.shift) - (sample[i - kCrowd] >> digit.shift), kMostBins);
      if (bins * kLargestLeaf<Key> < n / (kSamples / kCrowd)) return std::nullopt;
    }
    return digit;
  }

  // Neighbours that share a bin wait on each other's counter.
  [[nodiscard]] bool neighbours_share_bins(Digit<Key> digit) const {
    std::array<Key, 64> keys;
    job_.read(job_.first.size() / 3, keys);
    std::size_t shared = 0;
    for (std::size_t i = 1; i < keys.size(); ++i)
      shared += (keys[i] ^ keys[i - 1]) >> digit.shift == 0;
    return 2 * shared > keys.size();
  }

  void finish(Bucket<Key> bucket, Worker<Key>& worker) const {
    // The end bins hold the outliers too.
    if (bucket.bounds.lowest == 0 || bucket.bounds.highest == ~Key{0})
      bucket.bounds = radix_steps<Key>().bounds_of(bucket.keys);
    if (std::ranges::is_sorted(bucket.keys) ||
        worker.leaves->sort(bucket.keys, bucket.bounds, kLargestLeaf<Key>))
      return job_.write(bucket.position, bucket.keys);
    sort_by_splits(bucket, job_.write, worker);
  }

  const KeyJob<Key>& job_;
  std::span<const Workspace<Key>> workspaces_;
  std::size_t depth_ = std::max(kIdealLeaf<Key>, job_.first.size() / kUsualBuckets + 1);
};

}  // namespace ulpgate::cpu
