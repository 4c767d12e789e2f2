// How the tuned sorts make an argsort of sorting 64-bit items.
#pragma once

#include <array>
#include <bit>
#include <mutex>
#include <vector>

#include "impl_common/sort_keys.h"
#include "impl_cpu/isa.h"
#include "impl_cpu/sort/key_job.h"

namespace ulpgate::cpu {

// An argsort sorts 64-bit items: a key above an index, which makes any algorithm stable.
class Packing {
 public:
  explicit Packing(std::size_t n)
      : index_bits_(static_cast<int>(std::bit_width(std::max<std::size_t>(n, 1) - 1))) {}

  [[nodiscard]] int index_bits() const { return index_bits_; }

  // A 64-bit key loses its low bits to the index.
  template <class Bits>
  [[nodiscard]] std::uint64_t pack(Bits key, std::uint64_t index) const {
    return (sizeof(Bits) == 8 ? key & ~mask() : std::uint64_t{key} << index_bits_) | index;
  }
  [[nodiscard]] std::uint64_t lost_bits(std::uint64_t key) const { return key & mask(); }
  [[nodiscard]] std::uint32_t index_of(std::uint64_t item) const {
    return static_cast<std::uint32_t>(item & mask());
  }
  [[nodiscard]] bool tie(std::uint64_t a, std::uint64_t b) const { return (a ^ b) <= mask(); }

 private:
  [[nodiscard]] std::uint64_t mask() const { return (std::uint64_t{1} << index_bits_) - 1; }

  int index_bits_;
};

// The second round of an argsort of f64: each run of items that tied is sorted by the bits that it
// lost. Most inputs have few, and it is far cheaper than moving 128-bit items.
template <class Algorithm>
class TieBreak {
 public:
  using Item = std::uint64_t;

  // `sorted.first` holds the items after the first round, and `write` takes them after this one.
  TieBreak(const JobMemory<Item>& sorted, const WriteKeys<Item>& write, std::span<const Item> x,
           KeyCodec<Item> codec)
      : job_(sorted), write_(write), x_(x), codec_(codec) {}

  void run() {
    if (workers_ == 1) return break_ties({0, 0, x_.size()});
    // Found before any item changes, so that no run is split between two workers.
    std::vector<std::size_t> starts(workers_ + 1, x_.size());
    for_each_worker(x_.size(), job_.threads, [&](Chunk chunk) {
      starts[chunk.index] = chunk.begin == 0 ? 0 : end_of_run(chunk.begin - 1, x_.size());
    });
    for_each_worker(x_.size(), job_.threads, [&](Chunk chunk) {
      break_ties({chunk.index, starts[chunk.index], starts[chunk.index + 1]});
    });
    for (const Chunk run : long_runs_) sort_run(run, job_.workspaces, job_.threads);
  }

 private:
  static constexpr int kWindowBits = 11;
  static constexpr std::size_t kWindow = std::size_t{1} << kWindowBits;

  [[nodiscard]] std::size_t end_of_run(std::size_t member, std::size_t limit) const {
    const auto ties = [&](Item item) { return packing_.tie(item, job_.first[member]); };
    std::size_t reach = 2;
    while (member + reach < limit && ties(job_.first[member + reach])) reach *= 2;
    const auto near = job_.first.subspan(member, std::min(reach, limit - member));
    return member + static_cast<std::size_t>(std::partition_point(near.begin(), near.end(), ties) -
                                             near.begin());
  }

  // A window at a time, cut so that it holds whole runs.
  void break_ties(Chunk chunk) {
    const std::size_t share = job_.workspaces.size() / workers_;
    const std::span<std::byte> workspace = job_.workspaces.subspan(chunk.index * share, share);
    for (Chunk part{0, 0, chunk.begin}; part.end < chunk.end;) {
      part = {0, part.end, std::min(chunk.end, part.end + kWindow)};
      if (part.end < chunk.end) {
        const auto window = part.of(job_.first);
        const auto is_whole = [&](Item item) { return !packing_.tie(item, job_.first[part.end]); };
        part.end -=
            static_cast<std::size_t>(window.end() - std::ranges::partition_point(window, is_whole));
      }
      if (part.end > part.begin) {
        sort_short_runs(part.of(job_.first), workspace);
        write_(part.begin, part.of(job_.first));
        continue;
      }
      part.end = end_of_run(part.begin, chunk.end);
      if (workers_ > 1 && part.end - part.begin > x_.size() / workers_ / 2) {
        const std::scoped_lock lock(mutex_);
        long_runs_.push_back(part);
      } else {
        sort_run(part, workspace, 1);
      }
    }
  }

  // The elements lie all over the input, and a loop that does nothing else waits for many at once.
  // AMD's cores would drop so many prefetches.
  void find_lost_bits(std::span<const Item> items, Item* lost) const {
    const auto find = [x = x_.data(), codec = codec_, packing = packing_, items, lost] {
      for (std::size_t i = 0; i < items.size(); ++i) lost[i] = x[packing.index_of(items[i])];
      for (std::size_t i = 0; i < items.size(); ++i)
        lost[i] = packing.lost_bits(codec.encode_with_ties(lost[i]));
    };
    run_on_best_isa(find);
  }

  // All in one sort, by a run's number, the lost bits, and the item's number among those that tie.
  void sort_short_runs(std::span<Item> items, std::span<std::byte> workspace) const {
    std::array<std::uint8_t, kWindow + 1> ties_last;
    std::uint8_t any = ties_last[0] = ties_last[items.size()] = 0;
    run_on_best_isa(
        [&any, packing = packing_](std::span<const Item> all, std::uint8_t* ties) {
          std::uint8_t seen = 0;
          for (std::size_t i = 1; i < all.size(); ++i)
            seen |= ties[i] = packing.tie(all[i - 1], all[i]);
          any = seen;
        },
        items, ties_last.data());
    if (any == 0) return;

    std::array<std::uint16_t, kWindow> places;
    std::size_t count = 0;
    for (std::size_t i = 0; i < items.size(); ++i) {
      places[count] = static_cast<std::uint16_t>(i);
      count += ties_last[i] | ties_last[i + 1];
    }
    std::array<Item, kWindow> tied;
    for (std::size_t i = 0; i < count; ++i) tied[i] = items[places[i]];
    std::array<Item, kWindow> keys;
    find_lost_bits({tied.data(), count}, keys.data());
    Item run = 0;
    for (std::size_t i = 0; i < count; ++i) {
      run += 1U - ties_last[places[i]];
      keys[i] = (run << packing_.index_bits() | keys[i]) << kWindowBits | i;
    }
    const std::span<Item> unsorted(keys.data(), count);
    if (std::ranges::is_sorted(unsorted)) return;
    const auto put_back = [&](std::size_t begin, std::span<const Item> sorted) {
      for (const Item key : sorted) items[places[begin++]] = tied[key % kWindow];
    };
    std::array<Item, kWindow> spare;
    Algorithm::sort(KeyJob<Item>{{{spare.data(), count}, unsorted, workspace, 1},
                                 reader_of<Item>(unsorted),
                                 std::cref(put_back),
                                 std::as_bytes(unsorted)});
  }

  void sort_run(Chunk run, std::span<std::byte> workspaces, int threads) const {
    const std::span<Item> items = run.of(job_.first);
    Item first_lost = 0;
    find_lost_bits(items.first(1), &first_lost);
    std::atomic<bool> all_equal = true;
    for_each_chunk(items.size(), threads, [&](Chunk chunk) {
      Item differences = 0;
      for_each_stretch(chunk, [&](std::size_t begin, std::size_t count) {
        const std::span<Item> part = items.subspan(begin, count);
        std::array<Item, kStretch> lost;
        find_lost_bits(part, lost.data());
        for (std::size_t i = 0; i < count; ++i) {
          differences |= lost[i] ^ first_lost;
          part[i] = lost[i] << packing_.index_bits() | packing_.index_of(part[i]);
        }
      });
      if (differences != 0) all_equal = false;
    });
    const auto write = [&](std::size_t begin, std::span<const Item> sorted) {
      write_(run.begin + begin, sorted);
    };
    if (all_equal) {
      return for_each_chunk(items.size(), threads_for_a_pass(items.size_bytes(), threads),
                            [&](Chunk chunk) { write(chunk.begin, chunk.of(items)); });
    }
    Algorithm::sort(KeyJob<Item>{{run.of(job_.second), items, workspaces, threads},
                                 reader_of<Item>(items),
                                 std::cref(write),
                                 std::as_bytes(items)});
  }

  const JobMemory<Item>& job_;
  const WriteKeys<Item>& write_;
  std::span<const Item> x_;
  KeyCodec<Item> codec_;
  Packing packing_{x_.size()};
  std::size_t workers_ = worker_count(x_.size(), job_.threads);
  std::mutex mutex_;
  // Those that are worth all the threads.
  std::vector<Chunk> long_runs_;
};

}  // namespace ulpgate::cpu
