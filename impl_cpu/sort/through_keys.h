// Makes `sort` and `argsort` kernels out of an Algorithm, which has `sort(KeyJob<Key>)` and
// `workspace_bytes<Key>(n)` for one worker.
#pragma once

#include <bit>
#include <mutex>
#include <vector>

#include "impl_common/sort_keys.h"
#include "impl_cpu/elementwise.h"
#include "impl_cpu/sort/key_job.h"
#include "ulpgate/variant.h"

namespace ulpgate::cpu {

// The keys live in `first` if that is given, and otherwise in the scratch memory.
template <class Algorithm, class Key>
KeyJob<Key> carve_job(Carver& scratch, std::size_t n, int threads, Key* first, bool needs_first) {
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

// Keys of 16 bits are sorted as 32.
template <class Algorithm, class Bits>
void sort_bits(std::span<const Bits> x, std::span<Bits> out, KeyCodec<Bits> codec,
               const Context& context) {
  using Key = std::common_type_t<Bits, std::uint32_t>;
  Carver scratch(context.scratch);
  KeyJob<Key> job = carve_job<Algorithm>(scratch, x.size(), context.threads,
                                         reinterpret_cast<Key*>(out.data()), sizeof(Bits) == 2);
  const auto read = [&](std::size_t begin, std::span<Key> keys) {
    map_elements(x.subspan(begin, keys.size()), keys, 1,
                 [codec](Bits bits) { return codec.encode(bits); });
    prefetch_stretch_after(x, begin + keys.size());
  };
  const auto write = [&](std::size_t begin, std::span<const Key> keys) {
    map_elements(keys, out.subspan(begin, keys.size()), 1,
                 [codec](Key key) { return codec.decode(static_cast<Bits>(key)); });
  };
  job.read = std::cref(read);
  job.write = std::cref(write);
  Algorithm::sort(job);
}

// An argsort sorts 64-bit items: a key above an index, which makes any algorithm stable.
class Packing {
 public:
  explicit Packing(std::size_t n)
      : index_bits_(static_cast<int>(std::bit_width(std::max<std::size_t>(n, 1) - 1))) {}

  // A 64-bit key loses its low bits to the index.
  template <class Bits>
  [[nodiscard]] std::uint64_t pack(Bits key, std::uint64_t index) const {
    return (sizeof(Bits) == 8 ? key & ~mask() : std::uint64_t{key} << index_bits_) | index;
  }
  [[nodiscard]] std::uint64_t pack_lost_bits(std::uint64_t key, std::uint64_t index) const {
    return (key & mask()) << index_bits_ | index;
  }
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
  TieBreak(const KeyJob<Item>& sorted, const WriteKeys<Item>& write, std::span<const Item> x,
           KeyCodec<Item> codec)
      : job_(sorted), write_(write), x_(x), codec_(codec) {}

  void run() {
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
  static constexpr std::size_t kShortRun = 32;

  [[nodiscard]] std::size_t end_of_run(std::size_t member, std::size_t limit) const {
    const auto ties = [&](Item item) { return packing_.tie(item, job_.first[member]); };
    std::size_t reach = 2;
    while (member + reach < limit && ties(job_.first[member + reach])) reach *= 2;
    const auto near = job_.first.subspan(member, std::min(reach, limit - member));
    return member + static_cast<std::size_t>(std::partition_point(near.begin(), near.end(), ties) -
                                             near.begin());
  }

  void break_ties(Chunk chunk) {
    const std::size_t share = job_.workspaces.size() / workers_;
    std::size_t written = chunk.begin;
    const auto write_up_to = [&](std::size_t end) {
      write_(written, job_.first.subspan(written, end - written));
    };
    for (std::size_t i = chunk.begin; i + 1 < chunk.end;) {
      if (!packing_.tie(job_.first[i], job_.first[i + 1])) {
        ++i;
        continue;
      }
      const Chunk run{chunk.index, i, end_of_run(i, chunk.end)};
      i = run.end;
      if (run.end - run.begin <= kShortRun) {
        repack(run.of(job_.first), 1);
        std::ranges::sort(run.of(job_.first));
        continue;
      }
      write_up_to(run.begin);
      written = run.end;
      if (workers_ > 1 && run.end - run.begin > x_.size() / workers_ / 2) {
        const std::scoped_lock lock(mutex_);
        long_runs_.push_back(run);
      } else {
        sort_run(run, job_.workspaces.subspan(chunk.index * share, share), 1);
      }
    }
    write_up_to(chunk.end);
  }

  void repack(std::span<Item> items, int threads) const {
    const auto by_lost_bits = [x = x_, codec = codec_, packing = packing_](Item item) {
      const std::uint32_t index = packing.index_of(item);
      return packing.pack_lost_bits(codec.encode_with_ties(x[index]), index);
    };
    for_each_chunk(items.size(), threads, [&](Chunk chunk) {
      for_each_stretch(chunk, [&](std::size_t begin, std::size_t count) {
        const std::span<Item> stretch = items.subspan(begin, count);
        // The elements lie all over the input, and a loop that does nothing else waits for many at
        // once.
        for (const Item item : stretch) __builtin_prefetch(&x_[packing_.index_of(item)]);
        for (Item& item : stretch) item = by_lost_bits(item);
      });
    });
  }

  void sort_run(Chunk run, std::span<std::byte> workspaces, int threads) const {
    const std::span<Item> items = run.of(job_.first);
    repack(items, threads);
    const auto write = [&](std::size_t begin, std::span<const Item> sorted) {
      write_(run.begin + begin, sorted);
    };
    Algorithm::sort(KeyJob<Item>{reader_of<Item>(items), std::cref(write), run.of(job_.second),
                                 items, workspaces, threads});
  }

  const KeyJob<Item>& job_;
  const WriteKeys<Item>& write_;
  std::span<const Item> x_;
  KeyCodec<Item> codec_;
  Packing packing_{x_.size()};
  std::size_t workers_ = worker_count(x_.size(), job_.threads);
  std::mutex mutex_;
  // Those that are worth all the threads.
  std::vector<Chunk> long_runs_;
};

template <class Algorithm, class Bits>
void argsort_bits(std::span<const Bits> x, std::span<std::uint32_t> out, KeyCodec<Bits> codec,
                  const Context& context) {
  using Item = std::uint64_t;
  const Packing packing(x.size());
  Carver scratch(context.scratch);
  KeyJob<Item> job = carve_job<Algorithm, Item>(scratch, x.size(), context.threads, nullptr, true);
  const auto pack = [codec, packing](const Bits* from, std::size_t first, std::span<Item> items) {
    for (std::size_t i = 0; i < items.size(); ++i)
      items[i] = packing.pack(codec.encode_with_ties(from[i]), first + i);
  };
  const auto read = [&](std::size_t begin, std::span<Item> items) {
    run_on_best_isa(pack, x.data() + begin, begin, items);
    prefetch_stretch_after(x, begin + items.size());
  };
  const auto write = [&](std::size_t begin, std::span<const Item> items) {
    map_elements(items, out.subspan(begin, items.size()), 1,
                 [packing](Item item) { return packing.index_of(item); });
  };
  job.read = std::cref(read);
  if constexpr (sizeof(Bits) < sizeof(Item)) {
    job.write = std::cref(write);
    Algorithm::sort(job);
  } else {
    job.write = [&job](std::size_t begin, std::span<const Item> items) {
      if (items.data() != job.first.data() + begin)
        std::ranges::copy(items, job.first.data() + begin);
    };
    Algorithm::sort(job);
    const WriteKeys<Item> write_indices = std::cref(write);
    TieBreak<Algorithm>(job, write_indices, x, codec).run();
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
