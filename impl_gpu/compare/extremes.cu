// argmax and argmin, on keys and by float instructions. Each block finds its own winner, and then
// one block finds the winner among those.
#include "impl_gpu/compare/options.cuh"
#include "impl_gpu/elementwise.cuh"
#include "impl_gpu/scratch.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

// Enough to fill the largest card.
constexpr std::size_t kMostBlocks = 2048;

template <class By, class Score>
struct Candidate {
  std::uint64_t index;
  Score score;

  // For a rival from later in the array.
  __device__ void meet_later(Candidate rival) {
    if (By::beats(rival.score, score)) *this = rival;
  }
  __device__ void meet(Candidate rival) {
    if (rival.index < index ? !By::beats(score, rival.score) : By::beats(rival.score, score))
      *this = rival;
  }
};

// The first round: each thread's share of the elements.
template <class By, class Op, class T>
struct AmongElements {
  using Winner = Candidate<By, decltype(By::score(Op{}, T{}))>;
  static constexpr std::size_t kLanes = kVectorBytes / sizeof(T);

  const T* x;
  std::size_t n;
  std::size_t packs;
  std::size_t threads;
  Winner* winners;

  [[nodiscard]] __device__ Winner best_for(std::size_t thread) const {
    Winner best{0, By::score(Op{}, x[0])};
#pragma unroll 2
    for (std::size_t p = thread; p < packs; p += threads) {
      const auto pack = reinterpret_cast<const Pack<T, kLanes>*>(x)[p];
#pragma unroll
      for (std::size_t k = 0; k < kLanes; ++k)
        best.meet_later({p * kLanes + k, By::score(Op{}, pack.lanes[k])});
    }
#pragma unroll 1
    for (std::size_t i = packs * kLanes + thread; i < n; i += threads)
      best.meet_later({i, By::score(Op{}, x[i])});
    return best;
  }
  __device__ void report(std::size_t block, Winner best) const { winners[block] = best; }
};

template <class Entrant>
struct AmongWinners {
  using Winner = Entrant;

  const Winner* winners;
  std::size_t n;
  std::uint64_t* out;

  [[nodiscard]] __device__ Winner best_for(std::size_t thread) const {
    Winner best = winners[0];
    for (std::size_t i = thread; i < n; i += kBlockThreads) best.meet(winners[i]);
    return best;
  }
  __device__ void report(std::size_t /*block*/, Winner best) const { *out = best.index; }
};

// A block's threads find their own best, and then halve the field in each phase.
template <class Round>
struct Tournament {
  using Winner = typename Round::Winner;
  static constexpr int kPhases = 1 + std::countr_zero(kBlockThreads);

  Round round;

  __device__ void operator()(int phase, Thread thread, std::uint32_t* shared) const {
    auto* field = reinterpret_cast<Winner*>(shared);
    const unsigned left = kBlockThreads >> phase;
    if (thread.index >= left) return;
    if (phase == 0) {
      field[thread.index] = round.best_for(thread.block * kBlockThreads + thread.index);
    } else {
      field[thread.index].meet(field[thread.index + left]);
    }
    if (left == 1) round.report(thread.block, field[0]);
  }
};

template <class By, class Op, class T>
void extreme(std::span<const T> x, std::span<std::uint64_t> out, const Context& context) {
  using First = AmongElements<By, Op, T>;
  using Winner = typename First::Winner;
  const std::size_t blocks =
      std::min(x.size() / (4 * First::kLanes * kBlockThreads) + 1, kMostBlocks);
  const std::size_t packs =
      is_aligned_for<Pack<T, First::kLanes>>(x.data()) ? x.size() / First::kLanes : 0;
  Winner* winners = Scratch(context).take<Winner>(blocks).data();
  constexpr std::size_t kShared = kBlockThreads * sizeof(Winner);
  launch_in_phases({blocks, kBlockThreads, kShared},
                   Tournament<First>{{x.data(), x.size(), packs, blocks * kBlockThreads, winners}},
                   stream_of(context));
  launch_in_phases({1, kBlockThreads, kShared},
                   Tournament<AmongWinners<Winner>>{{winners, blocks, out.data()}},
                   stream_of(context));
}

std::size_t winner_bytes(const Shape& shape) {
  return padded(std::min(shape.n, kMostBlocks) * sizeof(Candidate<ByKeys<Order::total>, double>));
}

template <template <Order> class By, class Op>
Variant<Op> variant(Options options) {
  options.scratch_bytes = winner_bytes;
  return {options, [](auto x, std::span<std::uint64_t> out, Order order, const Context& context) {
            if (order == Order::total) return extreme<By<Order::total>, Op>(x, out, context);
            extreme<By<Order::numeric>, Op>(x, out, context);
          }};
}

const std::tuple registrations{variant<ByKeys, Argmax>(kKeys), variant<ByKeys, Argmin>(kKeys),
                               variant<ByFloats, Argmax>(kFloatCompare),
                               variant<ByFloats, Argmin>(kFloatCompare)};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
