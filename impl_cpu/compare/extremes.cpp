// argmax and argmin, on keys and by float instructions. Carrying an index along would keep the loop
// from being vectorised, so it finds only each block's best score, and one block is read again.
#include <array>
#include <limits>

#include "impl_cpu/compare/options.h"
#include "impl_cpu/isa.h"
#include "impl_cpu/parallel.h"
#include "impl_cpu/streaming.h"

namespace ulpgate::cpu {
namespace {

template <class T>
constexpr std::size_t kBlock = (16 << 10) / sizeof(T);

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

// No element of this whole block has a better key. Whatever the order, the winner's bits are the
// greatest or the least as signed integers, or the greatest as unsigned ones, and finding those
// takes three instructions where a key takes eight. Of 64 bits, AVX2 compares only the high half as
// quickly.
template <class By, class Op, class T>
auto bound_on_score(const T* block) {
  using Bits = BitsOf<T>;
  using High = std::conditional_t<sizeof(T) == 8, std::uint32_t, Bits>;
  using Signed = std::make_signed_t<High>;
  constexpr int kLowBits = 8 * (sizeof(Bits) - sizeof(High));
  const auto* const all = reinterpret_cast<const Bits*>(block);
  // Each lane has its own, so that the loop can fetch as it goes.
  constexpr std::size_t kLanes = kLineBytes / sizeof(High);
  constexpr std::size_t kStep = 512 / sizeof(T);
  std::array<Signed, kLanes> leasts;
  std::array<Signed, kLanes> greatests;
  std::array<High, kLanes> greatests_unsigned{};
  leasts.fill(std::numeric_limits<Signed>::max());
  greatests.fill(std::numeric_limits<Signed>::min());
  for (const Bits* step = all; step != all + kBlock<T>; step += kStep) {
    for (std::size_t i = 0; i < kStep; i += kLineBytes / sizeof(T))
      __builtin_prefetch(step + i + kBlock<T> / 2, 0, 2);
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kStep; i += kLanes) {
        const auto high = static_cast<High>(step[i + lane] >> kLowBits);
        leasts[lane] = std::min(leasts[lane], static_cast<Signed>(high));
        greatests[lane] = std::max(greatests[lane], static_cast<Signed>(high));
        greatests_unsigned[lane] = std::max(greatests_unsigned[lane], high);
      }
    }
  }
  Signed least = leasts[0];
  Signed greatest = greatests[0];
  High greatest_unsigned = 0;
#pragma GCC unroll 1
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    least = std::min(least, leasts[lane]);
    greatest = std::max(greatest, greatests[lane]);
    greatest_unsigned = std::max(greatest_unsigned, greatests_unsigned[lane]);
  }
  auto bound = std::numeric_limits<KeyOf<T>>::min();
  for (const High high :
       {static_cast<High>(least), static_cast<High>(greatest), greatest_unsigned}) {
    for (const Bits low : {Bits{0}, static_cast<Bits>((Bits{1} << kLowBits) - 1)})
      bound = std::max(
          bound,
          By::score(Op{}, std::bit_cast<T>(static_cast<Bits>(Bits{high} << kLowBits | low))));
  }
  return bound;
}

template <class By, class Op, class T>
std::size_t first_best(std::span<const T> x) {
  constexpr std::size_t kPart = 256;
  auto best = By::score(Op{}, x[0]);
  const auto from = [x](std::size_t begin, std::size_t most) {
    return x.subspan(begin, std::min(most, x.size() - begin));
  };
  std::size_t at = 0;
  for (std::size_t begin = 0; begin < x.size(); begin += kBlock<T>) {
    const std::span<const T> block = from(begin, kBlock<T>);
    const auto score = [&] {
      if constexpr (std::is_integral_v<decltype(best)>) {
        if (block.size() == kBlock<T>) {
          const auto bound = bound_on_score<By, Op>(block.data());
          if (sizeof(T) < 8 || !By::beats(bound, best)) return bound;
        }
      }
      return best_score<By, Op>(block);
    }();
    if (!By::beats(score, best)) continue;
    best = score;
    at = begin;
  }
  while (By::beats(best, best_score<By, Op>(from(at, kPart)))) at += kPart;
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
