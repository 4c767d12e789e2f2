// Two ways to finish keys that fit the cache and are spread evenly between their bounds. Both take
// a key at a time, and still beat splitting where a vector holds few keys.
#pragma once

#include "impl_cpu/sort/radix_vectors.h"
#include "impl_cpu/sort/runs.h"

namespace ulpgate::cpu {

// Smaller leaves take more buckets, which costs more than it saves them.
template <class Key>
inline constexpr std::size_t kIdealLeaf = (16 << 10) / sizeof(Key);

// One worker's.
template <class Key>
class Leaves {
 public:
  explicit Leaves(const Workspace<Key>& workspace) : workspace_(workspace) {}

  // Returns false, with the keys as they were, if neither way suits them.
  bool sort(std::span<Key> keys, Bounds<Key> bounds, std::size_t longest_dealt) {
    const std::size_t n = keys.size();
    if (n < kIdealLeaf<Key> / 8) return false;
    if (bounds.width() < std::min(n, kMostBins)) {
      run_on_best_isa([](auto... args) { count(args...); }, keys, bounds, workspace_.counts.data());
      return true;
    }
    if (n > longest_dealt) return false;
    if (turns_to_miss_ > 0) {
      --turns_to_miss_;
      return false;
    }
    const bool is_done = deal_(keys, bounds, workspace_);
    failures_ = is_done ? 0 : failures_ + 1;
    turns_to_miss_ = failures_ * failures_;
    return is_done;
  }

 private:
  static void count(std::span<Key> keys, Bounds<Key> bounds, std::uint32_t* counts) {
    std::fill_n(counts, bounds.width() + 1, 0);
#pragma GCC unroll 4
    for (const Key key : keys) ++counts[key - bounds.lowest];
    for (Key offset = 0; offset <= bounds.width(); ++offset) {
      fill_run<Key, 64>(keys, counts[offset], bounds.lowest + offset);
      keys = keys.subspan(counts[offset]);
    }
  }

  const Workspace<Key>& workspace_;
  decltype(RadixSteps<Key>::sort_leaf) deal_ = radix_steps<Key>().sort_leaf;
  // Repeated keys overfill a leaf's columns, and then are likely to in the next leaves too.
  std::size_t failures_ = 0;
  std::size_t turns_to_miss_ = 0;
};

}  // namespace ulpgate::cpu
