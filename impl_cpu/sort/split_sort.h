// The radix sort's work by splitting keys in two, which vectors do far faster than they scatter.
#pragma once

#include <optional>

#include "impl_common/sort_keys.h"
#include "impl_cpu/sort/leaves.h"
#include "impl_cpu/sort/lookahead.h"
#include "impl_cpu/sort/radix_workspace.h"

namespace ulpgate::cpu {

inline constexpr std::size_t kMostSieved = 40;

// What a thread keeps from one bucket to the next.
template <class Key>
struct Worker {
  Lookahead ahead{};
  // None for a short sort, which has no workspace.
  std::optional<Leaves<Key>> leaves{};
};

// Key is uint32_t or uint64_t.
template <class Key>
struct SplitSteps {
  // How many keys a vector holds.
  std::size_t lanes;
  // On one thread. The keys go to `write` in order, which may write over them but not their spare.
  void (*sort)(const Bucket<Key>& bucket, const WriteKeys<Key>& write, Worker<Key>& worker);
  // Does a whole `sort` if one network can, since so short a call would feel the cost of a job.
  bool (*sort_if_short)(std::span<const Key> x, Key* out, KeyCodec<Key> codec);
  // Copies the keys below `pivot` to `low` and the others to `high`, in their order, and returns
  // how many are below. Each needs room for all the keys, and one may be where they are.
  std::size_t (*split)(std::span<const Key> keys, Key pivot, Key* low, Key* high, Lookahead& ahead);
  // Adds to `counts` how often each of `values` occurs, copies the other keys to `rest`, and
  // returns how many those are. `rest` needs room for all the keys, and may be where they are.
  std::size_t (*sieve)(std::span<const Key> keys, std::span<const Key> values, std::size_t* counts,
                       Key* rest);
};

// For the best instructions.
template <class Key>
SplitSteps<Key> split_steps();

template <class Key>
void sort_by_splits(const Bucket<Key>& bucket, const WriteKeys<Key>& write, Worker<Key>& worker) {
  split_steps<Key>().sort(bucket, write, worker);
}

// For samples and the like.
template <class Key>
void sort_in_place(std::span<Key> keys, std::span<Key> spare) {
  Worker<Key> worker;
  sort_by_splits({keys, spare, 0}, writer_to(keys), worker);
}

// Takes twice `count` of `memory`.
template <class Key>
std::span<Key> sorted_sample(const KeyJob<Key>& job, std::span<Key> memory, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i)
    job.read(sampled_place(i, job.first.size()), memory.subspan(i, 1));
  sort_in_place(memory.first(count), memory.subspan(count));
  return memory.first(count);
}

}  // namespace ulpgate::cpu
