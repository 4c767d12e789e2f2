// The textbook radix sort, least significant digit first: count, take prefix sums, and scatter.
#include <array>
#include <memory>
#include <utility>

#include "impl_cpu/sort/keyed.h"

namespace ulpgate::cpu {
namespace {

// 11 bits cover a 32-bit key in three passes, and their counters still fit the first cache.
constexpr int kWidestDigit = 11;
using Counters = std::array<std::size_t, std::size_t{1} << kWidestDigit>;

// One set of counters for each chunk.
std::size_t counter_bytes(const Shape& shape) {
  return chunk_count(shape.n, shape.threads) * sizeof(Counters) + alignof(Counters);
}

std::span<Counters> counters_in(std::span<std::byte> scratch, std::size_t chunks) {
  void* start = scratch.data();
  std::size_t space = scratch.size();
  std::align(alignof(Counters), chunks * sizeof(Counters), start, space);
  return {static_cast<Counters*>(start), chunks};
}

// Turns each count into the place where that chunk's first item with that digit goes. Returns
// false if all items have the same digit, when there is nothing to move.
bool counts_to_offsets(std::span<Counters> counters, std::size_t digits, std::size_t n) {
  std::size_t offset = 0;
  for (std::size_t digit = 0; digit < digits; ++digit) {
    const std::size_t first = offset;
    for (Counters& of_chunk : counters) offset += std::exchange(of_chunk[digit], offset);
    if (offset - first == n) return false;
  }
  return true;
}

template <class Item>
std::span<Item> radix_sort(SortJob<Item> job) {
  const std::size_t n = job.items.size();
  const std::span<Counters> counters = counters_in(job.scratch, chunk_count(n, job.threads));
  // Short arrays do not repay the clearing and summing of many counters.
  const int digit_bits = job.key_bits == 16 || n < 4096 ? 8 : kWidestDigit;
  const std::size_t digits = std::size_t{1} << digit_bits;

  for (int shift = 0; shift < job.key_bits; shift += digit_bits) {
    const auto digit_of = [shift, digits](const Item& item) {
      return static_cast<std::size_t>(key_of(item) >> shift) & (digits - 1);
    };
    for_each_chunk(n, job.threads, [&, digit_of](Chunk chunk) {
      Counters& counts = counters[chunk.index];
      std::fill_n(counts.begin(), digits, 0);
      for (const Item& item : chunk.of(job.items)) ++counts[digit_of(item)];
    });
    if (!counts_to_offsets(counters, digits, n)) continue;
    for_each_chunk(n, job.threads, [&, digit_of, to = job.spare](Chunk chunk) {
      Counters& offsets = counters[chunk.index];
      for (const Item& item : chunk.of(job.items)) to[offsets[digit_of(item)]++] = item;
    });
    std::swap(job.items, job.spare);
  }
  return job.items;
}

constexpr auto radix = [](auto job) { return radix_sort(job); };

const Variant<Sort> sort{
    {.name = "radix_lsd",
     .threaded = true,
     .scratch_bytes = [](const Shape& shape) { return spare_keys(shape) + counter_bytes(shape); }},
    sort_on_keys(radix)};

const Variant<Argsort> argsort{
    {.name = "radix_lsd",
     .threaded = true,
     .scratch_bytes =
         [](const Shape& shape) { return entries_and_spare(shape) + counter_bytes(shape); }},
    argsort_on_keys(radix)};

}  // namespace
}  // namespace ulpgate::cpu
