#include "impl_cpu/sort/by_counting.h"

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <numeric>
#include <vector>

#include "impl_cpu/isa.h"
#include "impl_cpu/sort/key_job.h"
#include "impl_cpu/streaming.h"

namespace ulpgate::cpu {
namespace {

constexpr std::size_t kPatterns = std::size_t{1} << 16;

// Run r holds `value_of(r)`, and ends at `ends[r]`.
template <class Bits, class ValueOf>
void write_runs(std::span<Bits> out, std::span<const std::size_t> ends, ValueOf value_of,
                int threads) {
  const auto write_chunk = [=, stream = outgrows_cache(2 * out.size_bytes())](Chunk chunk) {
    auto run = static_cast<std::size_t>(std::ranges::upper_bound(ends, chunk.begin) - ends.begin());
    write_stretches(chunk.of(out), stream, [&](std::size_t offset, std::span<Bits> stretch) {
      const std::size_t first = chunk.begin + offset;
      for (std::size_t done = 0; done < stretch.size();) {
        while (ends[run] <= first + done) ++run;
        const std::size_t end = std::min(ends[run] - first, stretch.size());
        // Writing too many, which the next run overwrites, costs less than a mispredicted loop.
        constexpr std::size_t kBurst = 64 / sizeof(Bits);
        if (end - done <= kBurst && done + kBurst <= stretch.size()) {
          std::fill_n(&stretch[done], kBurst, value_of(run));
        } else {
          std::fill_n(&stretch[done], end - done, value_of(run));
        }
        done = end;
      }
    });
  };
  for_each_chunk(out.size(), threads, [&](Chunk chunk) { run_on_best_isa(write_chunk, chunk); });
}

// An open hash table that is kept so sparse that a lookup nearly always hits at once.
template <class Bits>
class FewValues {
 public:
  static constexpr std::size_t kMost = 128;

  // An empty slot holds a value that belongs elsewhere, so that a hit needs only one test.
  explicit FewValues(std::size_t n) : most_probes_(n / 2) {
    values_.fill(0);
    values_[0] = 1;
  }

  bool count(std::span<const Bits> x) {
#pragma GCC unroll 4
    for (const Bits value : x) {
      const std::size_t slot = slot_of(value);
      if (values_[slot] == value) [[likely]] {
        ++counts_[slot];
      } else if (!count_slowly(value, slot)) {
        return false;
      }
    }
    return true;
  }

  template <class Use>
  void for_each(const Use& use) const {
    for (std::size_t slot = 0; slot < kSlots; ++slot) {
      if (counts_[slot] > 0) use(values_[slot], counts_[slot]);
    }
  }

 private:
  static constexpr int kSlotBits = 12;
  static constexpr std::size_t kSlots = std::size_t{1} << kSlotBits;

  static constexpr std::size_t slot_of(Bits value) {
    return value * 0x9e37'79b9'7f4a'7c15 >> (64 - kSlotBits);
  }
  static_assert(slot_of(0) == 0 && slot_of(1) != 0);

  [[gnu::noinline]] bool count_slowly(Bits value, std::size_t slot) {
    for (; counts_[slot] > 0 && values_[slot] != value; ++probes_) slot = (slot + 1) % kSlots;
    if (counts_[slot]++ == 0) ++distinct_;
    values_[slot] = value;
    // Values that keep colliding are better off sorted.
    return distinct_ <= kMost && probes_ <= most_probes_;
  }

  std::array<Bits, kSlots> values_;
  std::array<std::uint32_t, kSlots> counts_{};
  std::size_t distinct_ = 0;
  std::size_t probes_ = 0;
  std::size_t most_probes_;
};

}  // namespace

std::size_t counting_bytes(const Shape& shape) {
  return kPatterns *
         (sizeof(std::size_t) + worker_count(shape.n, shape.threads) * sizeof(std::uint32_t));
}

void count_every_value(std::span<const std::uint16_t> x, std::span<std::uint16_t> out,
                       KeyCodec<std::uint16_t> codec, const Context& context) {
  Carver scratch(context.scratch);
  const std::span<std::size_t> ends = scratch.take<std::size_t>(kPatterns);
  const std::span<std::uint32_t> all_counts =
      scratch.take<std::uint32_t>(worker_count(x.size(), context.threads) * kPatterns);
  for_each_worker(x.size(), context.threads, [&](Chunk chunk) {
    std::uint32_t* const counts = &all_counts[chunk.index * kPatterns];
    std::fill_n(counts, kPatterns, 0);
#pragma GCC unroll 8
    for (const std::uint16_t bits : chunk.of(x)) ++counts[bits];
  });
  const auto value_of = [codec](std::size_t key) {
    return codec.decode(static_cast<std::uint16_t>(key));
  };
  const std::size_t workers = all_counts.size() / kPatterns;
  for_each_chunk(kPatterns * workers, static_cast<int>(workers), [&](Chunk chunk) {
    for (std::size_t key = chunk.begin / workers; key < chunk.end / workers; ++key) {
      std::size_t total = 0;
      for (std::size_t at = value_of(key); at < all_counts.size(); at += kPatterns)
        total += all_counts[at];
      ends[key] = total;
    }
  });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  write_runs(out, ends, value_of, context.threads);
}

template <class Bits>
bool count_few_values(std::span<const Bits> x, std::span<Bits> out, KeyCodec<Bits> codec,
                      const Context& context) {
  std::map<Bits, std::size_t> count_of_key;
  std::mutex mutex;
  std::atomic<bool> are_few = true;
  for_each_worker(x.size(), context.threads, [&](Chunk chunk) {
    FewValues<Bits> table(chunk.end - chunk.begin);
    if (!table.count(chunk.of(x))) are_few = false;
    if (!are_few) return;
    const std::scoped_lock lock(mutex);
    table.for_each(
        [&](Bits bits, std::uint32_t count) { count_of_key[codec.encode(bits)] += count; });
  });
  if (!are_few) return false;
  std::vector<Bits> values;
  std::vector<std::size_t> ends;
  for (const auto& [key, count] : count_of_key) {
    values.push_back(codec.decode(key));
    ends.push_back((ends.empty() ? 0 : ends.back()) + count);
  }
  write_runs(
      out, ends, [first = values.data()](std::size_t run) { return first[run]; }, context.threads);
  return true;
}

template bool count_few_values(std::span<const std::uint32_t>, std::span<std::uint32_t>,
                               KeyCodec<std::uint32_t>, const Context&);
template bool count_few_values(std::span<const std::uint64_t>, std::span<std::uint64_t>,
                               KeyCodec<std::uint64_t>, const Context&);

}  // namespace ulpgate::cpu
