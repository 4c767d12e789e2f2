#include "impl_cpu/sort/by_counting.h"

#include <numeric>

#include "impl_cpu/sort/key_job.h"
#include "impl_cpu/sort/runs.h"

namespace ulpgate::cpu {
namespace {

constexpr std::size_t kPatterns = std::size_t{1} << 16;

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
  write_runs(out, ends, context.threads,
             [value_of](std::size_t key, std::size_t /*position*/, auto room, std::size_t count) {
               fill_run(room, count, value_of(key));
             });
}

}  // namespace ulpgate::cpu
