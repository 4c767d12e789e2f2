// argmax and argmin, on keys and by float instructions. Carrying an index along would keep the loop
// from being vectorised, so it finds only each block's best score, and one block is read again.
#include <array>

#include "impl_cpu/compare/options.h"
#include "impl_cpu/isa.h"
#include "impl_cpu/parallel.h"

namespace ulpgate::cpu {
namespace {

template <class By, class Op, class T>
auto best_score(std::span<const T> block) {
  auto best = By::score(Op{}, block[0]);
  using Score = decltype(best);
  const auto keep_better = [](Score& kept, Score rival) {
    kept = By::beats(rival, kept) ? rival : kept;
  };
  std::size_t i = 0;
  // Compilers will not reorder a chain of float comparisons, so each lane is given its own.
  if constexpr (std::is_floating_point_v<Score> || sizeof(Score) == 8) {
    std::array<Score, 256 / sizeof(Score)> lanes;
    lanes.fill(best);
    for (; i + lanes.size() <= block.size(); i += lanes.size()) {
      for (std::size_t k = 0; k < lanes.size(); ++k)
        keep_better(lanes[k], By::score(Op{}, block[i + k]));
    }
    for (const Score lane : lanes) keep_better(best, lane);
  }
  for (; i < block.size(); ++i) keep_better(best, By::score(Op{}, block[i]));
  return best;
}

template <class By, class Op, class T>
std::size_t first_best(std::span<const T> x) {
  constexpr std::size_t kBlock = 2048;
  auto best = By::score(Op{}, x[0]);
  std::size_t at = 0;
  for (std::size_t begin = 0; begin < x.size(); begin += kBlock) {
    const auto score = best_score<By, Op>(x.subspan(begin, std::min(kBlock, x.size() - begin)));
    if (!By::beats(score, best)) continue;
    best = score;
    at = begin;
  }
  while (By::beats(best, By::score(Op{}, x[at]))) ++at;
  return at;
}

template <class By, class Op, class T>
std::uint64_t extreme(std::span<const T> x, const Context& context) {
  const std::span winners(reinterpret_cast<std::size_t*>(context.scratch.data()),
                          chunk_count(x.size(), context.threads));
  for_each_chunk(x.size(), context.threads, [&](Chunk chunk) {
    run_on_best_isa(
        [&](std::span<const T> part) {
          winners[chunk.index] = chunk.begin + first_best<By, Op>(part);
        },
        chunk.of(x));
  });
  return *std::max_element(winners.begin(), winners.end(), [&](std::size_t a, std::size_t b) {
    return By::beats(By::score(Op{}, x[b]), By::score(Op{}, x[a]));
  });
}

template <template <Order> class By, class Op>
Variant<Op> variant(Options options) {
  options.scratch_bytes = [](const Shape& shape) {
    return chunk_count(shape.n, shape.threads) * sizeof(std::size_t);
  };
  return {options, [](auto x, std::span<std::uint64_t> out, Order order, const Context& context) {
            out[0] = order == Order::total ? extreme<By<Order::total>, Op>(x, context)
                                           : extreme<By<Order::numeric>, Op>(x, context);
          }};
}

const std::tuple registrations{variant<ByKeys, Argmax>(kKeys), variant<ByKeys, Argmin>(kKeys),
                               variant<ByFloats, Argmax>(kFloatCompare),
                               variant<ByFloats, Argmin>(kFloatCompare)};

}  // namespace
}  // namespace ulpgate::cpu
