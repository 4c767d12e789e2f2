// Top-k as it is usually written.
#include "impl_common/rounding.h"
#include "impl_common/sort_keys.h"
#include "impl_cpu/rows/segments.h"

namespace ulpgate::cpu {
namespace {

// On keys with their indices, as PyTorch calls it on values with theirs.
const Variant<Topk> partial_sort{
    {.name = "std_partial_sort", .source = "std", .threaded = true},
    []<class T>(std::span<const T> x, std::span<std::uint32_t> out, Rows rows, std::size_t k,
                Ordering ordering, const Context& context) {
      using Pair = std::pair<BitsOf<T>, std::uint32_t>;
      const auto codec = key_codec<T>(ordering);
      for_each_team(rows, context.threads, [&](Chunk team, int /*threads*/) {
        std::vector<Pair> pairs(rows.cols);
        for (std::size_t r = team.begin; r < team.end; ++r) {
          const std::span<const T> row = rows.row(x, r);
          for (std::size_t i = 0; i < row.size(); ++i)
            pairs[i] = {codec.encode(to_bits(row[i])), i};
          std::partial_sort(pairs.data(), pairs.data() + k, pairs.data() + row.size(),
                            [](Pair a, Pair b) { return a.first < b.first; });
          for (std::size_t i = 0; i < k; ++i) out[r * k + i] = pairs[i].second;
        }
      });
    }};

// A heap that starts full of placeholders, and takes each element that beats its worst.
template <class T>
void by_floats(std::span<const T> row, std::span<std::uint32_t> out, ComputeOf<T> sign,
               std::vector<std::pair<ComputeOf<T>, std::uint32_t>>& heap) {
  const auto beats = [](const auto& a, const auto& b) { return a.first > b.first; };
  heap.assign(out.size(), {-std::numeric_limits<ComputeOf<T>>::infinity(), ~0U});
  auto worst = heap.front().first;
  for (std::size_t i = 0; i < row.size(); ++i) {
    const auto value = sign * widen(row[i]);
    if (!(value > worst)) continue;
    std::pop_heap(heap.begin(), heap.end(), beats);
    heap.back() = {value, i};
    std::push_heap(heap.begin(), heap.end(), beats);
    worst = heap.front().first;
  }
  std::sort_heap(heap.begin(), heap.end(), beats);
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = heap[i].second;
}

const Variant<Topk> float_compare{
    {.name = "float_compare", .threaded = true, .caveat = kTopkByFloatsCaveat},
    []<class T>(std::span<const T> x, std::span<std::uint32_t> out, Rows rows, std::size_t /*k*/,
                Ordering ordering, const Context& context) {
      for_each_team(rows, context.threads, [&](Chunk team, int /*threads*/) {
        std::vector<std::pair<ComputeOf<T>, std::uint32_t>> heap;
        for (std::size_t r = team.begin; r < team.end; ++r) {
          by_floats(rows.row(x, r), rows.row(out, r), ordering.direction == Direction::asc ? -1 : 1,
                    heap);
        }
      });
    }};

}  // namespace
}  // namespace ulpgate::cpu
