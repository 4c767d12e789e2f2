// Top-k as the start of a row's argsort, by the tuned radix sort.
#include "impl_cpu/rows/segments.h"
#include "impl_cpu/sort/radix.h"
#include "impl_cpu/sort/radix_sort.h"
#include "impl_cpu/sort/through_keys.h"

namespace ulpgate::cpu {
namespace {

struct TeamScratch {
  std::span<std::uint32_t> order;
  std::span<std::byte> for_the_sort;

  TeamScratch(Carver& scratch, std::size_t cols, int threads)
      : order(scratch.take<std::uint32_t>(cols)),
        for_the_sort(
            scratch.take<std::byte>(argsort_bytes<RadixSort>({.n = cols, .threads = threads}))) {}
};

std::size_t scratch_bytes(const Shape& shape) {
  const Teams teams(rows_of(shape), shape.threads);
  Carver sizer;
  const TeamScratch one(sizer, rows_of(shape).cols, teams.threads);
  return teams.count * sizer.used();
}

const Variant<Topk> by_sort{
    {.name = "by_sort",
     .threaded = true,
     .scratch_bytes = scratch_bytes,
     .same_bits = kAlwaysSameBits},
    []<class T>(std::span<const T> x, std::span<std::uint32_t> out, Rows rows, std::size_t k,
                Ordering ordering, const Context& context) {
      const std::size_t share = context.scratch.size() / Teams(rows, context.threads).count;
      for_each_team(rows, context.threads, [&](Chunk team, int threads) {
        Carver carver(context.scratch.subspan(team.index * share, share));
        const TeamScratch scratch(carver, rows.cols, threads);
        for (std::size_t r = team.begin; r < team.end; ++r) {
          radix_argsort(bits_of(rows.row(x, r)), scratch.order, key_codec<T>(ordering),
                        {scratch.for_the_sort, threads});
          std::ranges::copy(scratch.order.first(k), rows.row(out, r).begin());
        }
      });
    }};

}  // namespace
}  // namespace ulpgate::cpu
