// The threads that work on one problem together: part of a warp, or a whole block. A kernel is
// written for the team, and hands it a function of a member's number for what each thread does.
// That lets the tests run it on the host, with a team that takes its members in turn.
#pragma once

#include <cstdint>

#include "impl_gpu/build.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

class ThreadTeam {
 public:
  // For the largest state of each warp of the largest block.
  static constexpr unsigned kSharedWords = kWarpThreads * 8;

  // A value that each member has its own of.
  template <class T>
  struct Held {
    T own;
    __device__ const T& operator[](unsigned /*member*/) const { return own; }
  };

  __device__ ThreadTeam(unsigned size, unsigned member, std::uint32_t* shared)
      : size_(size), member_(member), shared_(shared) {}

  __device__ void each(const auto& work) const { work(member_); }

  [[nodiscard]] __device__ auto hold(const auto& make) const {
    return Held<decltype(make(0U))>{make(member_)};
  }

  // Merges the members' states in pairs of neighbours, and gives each member the result.
  [[nodiscard]] __device__ auto merge(const auto& state_of) const {
    const auto of_warp = merge_lanes(state_of(member_), warps() > 1 ? kWarpThreads : size_);
    if (warps() <= 1) return of_warp;
    return merge_lanes(of_each_warp(of_warp)[member_ & (warps() - 1)], warps());
  }

  // For each member, the sum of the counts of those before it. It needs whole warps.
  [[nodiscard]] __device__ Held<unsigned> sums_before(const auto& count_of) const {
    const unsigned own = count_of(member_);
    unsigned sum = own;
#pragma unroll
    for (unsigned step = 1; step < kWarpThreads; step *= 2) {
      const unsigned lower = __shfl_up_sync(kAllLanes, sum, step);
      if (member_ % kWarpThreads >= step) sum += lower;
    }
    if (warps() > 1) {
      const unsigned* sums = of_each_warp(sum);
#pragma unroll 1
      for (unsigned warp = 0; warp < member_ / kWarpThreads; ++warp) sum += sums[warp];
    }
    return {sum - own};
  }

 private:
  static constexpr unsigned kAllLanes = 0xffff'ffff;

  [[nodiscard]] __device__ unsigned warps() const { return size_ / kWarpThreads; }

  template <class State>
  __device__ static State word_by_word(State state, const auto& shuffle) {
    auto words = ulpgate::bit_cast<portable::array<std::uint32_t, sizeof(State) / 4>>(state);
#pragma unroll
    for (std::uint32_t& word : words) word = shuffle(word);
    return ulpgate::bit_cast<State>(words);
  }

  template <class State>
  __device__ static State merge_lanes(State state, unsigned lanes) {
    const auto width = static_cast<int>(lanes);
#pragma unroll 1
    for (unsigned step = 1; step < lanes; step *= 2) {
      state.merge(word_by_word(state, [=](std::uint32_t word) {
        return __shfl_down_sync(kAllLanes, word, step, width);
      }));
    }
    return word_by_word(state,
                        [=](std::uint32_t word) { return __shfl_sync(kAllLanes, word, 0, width); });
  }

  // What the last lane of each warp has.
  template <class State>
  [[nodiscard]] __device__ const State* of_each_warp(State state) const {
    static_assert(kWarpThreads * sizeof(State) <= kSharedWords * sizeof(std::uint32_t));
    auto* states = reinterpret_cast<State*>(shared_);
    // Another warp may still be reading the last states.
    __syncthreads();
    if (member_ % kWarpThreads == kWarpThreads - 1) states[member_ / kWarpThreads] = state;
    __syncthreads();
    return states;
  }

  unsigned size_;
  unsigned member_;
  std::uint32_t* shared_;
};

}  // namespace ulpgate::gpu::ULPGATE_BUILD
