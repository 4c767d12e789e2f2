// Sorts more keys than the cache holds by splitting. Each block of the input is split into pieces
// while it is in the cache, by the same pivots. Then each bucket is gathered from one piece of
// every block, and sorted. So a key goes to memory and back once, and threads share nothing.
#pragma once

#include <atomic>
#include <vector>

#include "impl_cpu/sort/split_sort.h"

namespace ulpgate::cpu {

template <class Key>
class BlockSort {
 public:
  BlockSort(const KeyJob<Key>& job, std::span<const Workspace<Key>> workspaces)
      : job_(job), workspaces_(workspaces) {}

  void sort() {
    choose_pivots();
    share(blocks_, &BlockSort::foresee_block, &BlockSort::split_block);
    for (std::size_t block = 0; block < blocks_; ++block) {
      for (std::size_t i = 0; i <= buckets_; ++i) positions_[i] += starts_in(block)[i];
    }
    share(buckets_, &BlockSort::foresee_bucket, &BlockSort::gather_and_sort);
    // A bucket that outgrew a worker's spare has waited for the memory that held the pieces.
    std::vector<Bucket<Key>> large;
    for (std::size_t i = 0; i < buckets_; ++i) {
      if (!fits(bucket_at(i))) large.push_back(bucket_at(i));
    }
    if (large.empty()) return;
    for_each_worker(n_, job_.threads, [&](Chunk chunk) {
      Worker<Key> worker{.leaves = Leaves(workspaces_[chunk.index])};
      for (std::size_t i = chunk.index; i < large.size(); i += workspaces_.size())
        sort_by_splits(large[i], job_.write, worker);
    });
  }

 private:
  [[nodiscard]] std::size_t bucket_count() const {
    return std::min(kMostPieces,
                    std::bit_ceil(std::max(n_ / (kBlock<Key> / 2), 8 * workspaces_.size())));
  }

  // Each worker takes its next task early, so as to fetch its memory during this one.
  void share(std::size_t tasks, auto foresee, auto work) {
    std::atomic<std::size_t> taken = 0;
    for_each_worker(n_, job_.threads, [&](Chunk chunk) {
      Worker<Key> worker{.leaves = Leaves(workspaces_[chunk.index])};
      for (std::size_t task = taken++; task < tasks;) {
        const bool is_early = task + 2 * workspaces_.size() <= tasks;
        const std::size_t next = is_early ? taken++ : tasks;
        worker.ahead.clear();
        if (next < tasks) (this->*foresee)(next, worker.ahead);
        (this->*work)(task, workspaces_[chunk.index].spare, worker);
        task = is_early ? next : taken++;
      }
    });
  }

  void choose_pivots() {
    constexpr std::size_t kSamplesEach = 8;
    const std::span<Key> sample =
        sorted_sample(job_, workspaces_[0].spare, kSamplesEach * buckets_);
    for (std::size_t i = 1; i < buckets_; ++i) pivots_[i] = sample[i * kSamplesEach];
  }

  [[nodiscard]] std::uint32_t* starts_in(std::size_t block) {
    return &starts_[block * (buckets_ + 1)];
  }

  [[nodiscard]] Chunk block_at(std::size_t i) const {
    return {i, i * block_length_, std::min(n_, (i + 1) * block_length_)};
  }

  void foresee_block(std::size_t i, Lookahead& ahead) const {
    const Chunk block = block_at(i);
    const std::size_t width = job_.source.size() / n_;
    ahead.add(block.of(job_.second));
    ahead.add(job_.source.subspan(block.begin * width, (block.end - block.begin) * width));
  }

  void split_block(std::size_t block, std::span<Key> spare, Worker<Key>& worker) {
    const std::span<Key> keys = block_at(block).of(job_.second);
    job_.read(block_at(block).begin, keys);
    std::uint32_t* const starts = starts_in(block);
    // Into the pieces from `first` to `end`. The upper sides wait their turn on a stack.
    // NOLINTNEXTLINE(misc-no-recursion)
    const auto split = [&](const auto& self, std::span<const Key> part, Key* stack,
                           std::size_t first, std::size_t end) -> void {
      Key* const home = keys.data() + starts[first];
      if (end - first == 1) {
        if (part.data() != home) std::ranges::copy(part, home);
        return;
      }
      const std::size_t middle = (first + end) / 2;
      const std::size_t below = steps_.split(part, pivots_[middle], home, stack, worker.ahead);
      const std::size_t above = part.size() - below;
      starts[middle] = starts[first] + static_cast<std::uint32_t>(below);
      self(self, {home, below}, stack + above, first, middle);
      self(self, {stack, above}, stack, middle, end);
    };
    split(split, keys, spare.data(), 0, buckets_);
    starts[buckets_] = static_cast<std::uint32_t>(keys.size());
  }

  [[nodiscard]] std::span<const Key> piece(std::size_t block, std::size_t bucket) {
    const std::uint32_t* const start = starts_in(block) + bucket;
    return block_at(block).of(job_.second).subspan(start[0], start[1] - start[0]);
  }

  void foresee_bucket(std::size_t i, Lookahead& ahead) {
    ahead.add(bucket_at(i).keys);
    for (std::size_t block = 0; block < blocks_; ++block) ahead.add(piece(block, i));
  }

  void gather_and_sort(std::size_t i, std::span<Key> spare, Worker<Key>& worker) {
    Bucket<Key> bucket = bucket_at(i);
    Key* to = bucket.keys.data();
    for (std::size_t block = 0; block < blocks_; ++block)
      to = std::ranges::copy(piece(block, i), to).out;
    bucket.spare = spare;
    if (fits(bucket)) sort_by_splits(bucket, job_.write, worker);
  }

  [[nodiscard]] Bucket<Key> bucket_at(std::size_t i) const {
    const Chunk chunk{i, positions_[i], positions_[i + 1]};
    return {chunk.of(job_.first),
            chunk.of(job_.second),
            chunk.begin,
            {pivots_[i], i + 1 < buckets_ ? pivots_[i + 1] : ~Key{0}}};
  }

  [[nodiscard]] bool fits(const Bucket<Key>& bucket) const {
    return bucket.keys.size() <= workspaces_[0].spare.size();
  }

  const KeyJob<Key>& job_;
  std::span<const Workspace<Key>> workspaces_;
  SplitSteps<Key> steps_ = split_steps<Key>();
  std::size_t n_ = job_.first.size();
  std::size_t buckets_ = bucket_count();
  std::size_t block_length_ = std::min(kBlock<Key>, (n_ - 1) / (2 * workspaces_.size()) + 1);
  std::size_t blocks_ = (n_ + block_length_ - 1) / block_length_;
  // Each bucket's lower bound, and where it starts in the output and in each block.
  std::vector<Key> pivots_ = std::vector<Key>(buckets_);
  std::vector<std::size_t> positions_ = std::vector<std::size_t>(buckets_ + 1);
  std::vector<std::uint32_t> starts_ = std::vector<std::uint32_t>(blocks_ * (buckets_ + 1));
};

}  // namespace ulpgate::cpu
