// argmax and argmin, on keys and by float instructions. Each block finds its own winner, and if
// there are several, one block then finds the winner among those.
#include <algorithm>

#include "impl_gpu/compare/options.cuh"
#include "impl_gpu/launch.cuh"
#include "impl_gpu/packs.cuh"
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
  std::uint64_t* out;

  [[nodiscard]] __device__ auto score_at(std::size_t i) const { return By::score(Op{}, x[i]); }

  // Carrying an index for each element would cost more than its load, so a pack competes as one.
  [[nodiscard]] __device__ Winner best_of_pack(std::size_t p, Pack<T> pack) const {
    auto best = By::score(Op{}, pack.lanes[0]);
#pragma unroll
    for (std::size_t lane = 1; lane < kLanes; ++lane) {
      const auto rival = By::score(Op{}, pack.lanes[lane]);
      best = By::beats(rival, best) ? rival : best;
    }
    return {p * kLanes, best};
  }

  [[nodiscard]] __device__ Winner best_for(std::size_t thread) const {
    Winner best{0, score_at(0)};
#pragma unroll 1
    for (std::size_t first = thread; first < packs; first += kInFlight * threads) {
      // Past the end it takes a pack again, which cannot beat itself.
      portable::array<std::size_t, kInFlight> places{};
      portable::array<Pack<T>, kInFlight> loaded;
#pragma unroll
      for (std::size_t k = 0; k < kInFlight; ++k) {
        places[k] = first + k * threads < packs ? first + k * threads : first;
        loaded[k] = reinterpret_cast<const Pack<T>*>(x)[places[k]];
      }
#pragma unroll
      for (std::size_t k = 0; k < kInFlight; ++k)
        best.meet_later(best_of_pack(places[k], loaded[k]));
    }
#pragma unroll 1
    for (std::size_t i = packs * kLanes + thread; i < n; i += threads)
      best.meet_later({i, score_at(i)});
    return best;
  }

  __device__ void report(std::size_t block, Winner best) const {
    while (By::beats(best.score, score_at(best.index))) ++best.index;
    if (threads == kBlockThreads) {
      *out = best.index;
    } else {
      winners[block] = best;
    }
  }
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
      std::min(x.size() / (kInFlight * First::kLanes * kBlockThreads) + 1, kMostBlocks);
  const std::size_t packs = is_aligned_for<First::kLanes>(x.data()) ? x.size() / First::kLanes : 0;
  Winner* winners = Scratch(context).take<Winner>(blocks).data();
  constexpr std::size_t kShared = kBlockThreads * sizeof(Winner);
  launch_in_phases(
      {blocks, kBlockThreads, kShared},
      Tournament<First>{{x.data(), x.size(), packs, blocks * kBlockThreads, winners, out.data()}},
      stream_of(context));
  if (blocks == 1) return;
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

const std::tuple registrations{variant<ByGpuKeys, Argmax>(kKeys), variant<ByGpuKeys, Argmin>(kKeys),
                               variant<ByGpuFloats, Argmax>(kFloatCompare),
                               variant<ByGpuFloats, Argmin>(kFloatCompare)};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
