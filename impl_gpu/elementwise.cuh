// The one kernel around every per-element formula, so that variants differ in their formulas alone.
// Indices are 64-bit throughout.
#pragma once

#include <algorithm>
#include <span>

#include "impl_gpu/launch.cuh"
#include "impl_gpu/packs.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

// A source has the operands of a formula. `load` fetches those of one pack of outputs, and `apply`
// calls the formula on one lane of what it fetched.

// The operand of element i is i.
struct Indices {
  static constexpr std::size_t kElementBytes = 0;

  template <std::size_t kLanes>
  [[nodiscard]] bool is_aligned() const {
    return true;
  }
  template <std::size_t kLanes>
  [[nodiscard]] __device__ std::size_t load(std::size_t pack) const {
    return pack * kLanes;
  }
  __device__ static auto apply(const auto& formula, std::size_t first, std::size_t lane) {
    return formula(first + lane);
  }
};

template <class T>
struct OneInput {
  static constexpr std::size_t kElementBytes = sizeof(T);
  const T* x;

  template <std::size_t kLanes>
  [[nodiscard]] bool is_aligned() const {
    return is_aligned_for<kLanes>(x);
  }
  template <std::size_t kLanes>
  [[nodiscard]] __device__ Pack<T, kLanes> load(std::size_t pack) const {
    return reinterpret_cast<const Pack<T, kLanes>*>(x)[pack];
  }
  __device__ static auto apply(const auto& formula, const auto& loaded, std::size_t lane) {
    return formula(loaded.lanes[lane]);
  }
};

template <class T>
struct TwoInputs {
  static constexpr std::size_t kElementBytes = sizeof(T);
  OneInput<T> x;
  OneInput<T> y;

  template <std::size_t kLanes>
  [[nodiscard]] bool is_aligned() const {
    return is_aligned_for<kLanes>(x.x) && is_aligned_for<kLanes>(y.x);
  }
  template <std::size_t kLanes>
  [[nodiscard]] __device__ portable::array<Pack<T, kLanes>, 2> load(std::size_t pack) const {
    return {x.template load<kLanes>(pack), y.template load<kLanes>(pack)};
  }
  __device__ static auto apply(const auto& formula, const auto& loaded, std::size_t lane) {
    return formula(loaded[0].lanes[lane], loaded[1].lanes[lane]);
  }
};

// The first blocks take a tile of packs each, with neighbouring threads on neighbouring packs. The
// blocks after them take the elements that are in no pack, one to a thread.
template <class Source, class To, class Formula>
struct Map {
  // The wider type moves 128 bits at a time. Giving the narrower one that many too would leave gaps
  // between what neighbouring threads touch of the wider.
  static constexpr std::size_t kLanes = kVectorBytes / std::max(Source::kElementBytes, sizeof(To));
  static constexpr std::size_t kTile = kInFlight * kBlockThreads;

  Source source;
  To* out;
  std::size_t packs;
  std::size_t n;
  Formula formula;

  __device__ void operator()(Thread thread) const {
    const std::size_t tiles = (packs + kTile - 1) / kTile;
    if (thread.block < tiles) return map_packs(thread.block * kTile + thread.index);
    const std::size_t i = packs * kLanes + (thread.block - tiles) * kBlockThreads + thread.index;
    if (i < n) out[i] = Source::apply(formula, source.template load<1>(i), 0);
  }

  __device__ void map_packs(std::size_t first) const {
    if (first >= packs) return;
    // Past the end it does its first pack again, so that the only branches are a formula's own.
    const auto pack = [&](std::size_t k) {
      return first + k * kBlockThreads < packs ? first + k * kBlockThreads : first;
    };
    // All loads come first, since a store or a formula's branch would hold back those after it.
    portable::array<decltype(source.template load<kLanes>(0)), kInFlight> loaded;
#pragma unroll
    for (std::size_t k = 0; k < kInFlight; ++k) loaded[k] = source.template load<kLanes>(pack(k));
#pragma unroll
    for (std::size_t k = 0; k < kInFlight; ++k) {
      Pack<To, kLanes> made;
#pragma unroll
      for (std::size_t lane = 0; lane < kLanes; ++lane)
        made.lanes[lane] = Source::apply(formula, loaded[k], lane);
      reinterpret_cast<Pack<To, kLanes>*>(out)[pack(k)] = made;
    }
  }
};

template <class Source, class To, class Formula>
void map_source(Source source, std::span<To> out, Formula formula, cudaStream_t stream) {
  using Body = Map<Source, To, Formula>;
  if (out.empty()) return;
  const bool aligned =
      source.template is_aligned<Body::kLanes>() && is_aligned_for<Body::kLanes>(out.data());
  const std::size_t packs = aligned ? out.size() / Body::kLanes : 0;
  const std::size_t blocks =
      groups_of(Body::kTile, packs) + groups_of(kBlockThreads, out.size() - packs * Body::kLanes);
  launch({blocks, kBlockThreads}, Body{source, out.data(), packs, out.size(), formula}, stream);
}

// out[i] = formula(i)
template <class To, class Formula>
void tabulate(std::span<To> out, Formula formula, cudaStream_t stream) {
  map_source(Indices{}, out, formula, stream);
}

// out[i] = formula(x[i]). Input and output may be the same memory.
template <class From, class To, class Formula>
void map_elements(const From* x, std::span<To> out, Formula formula, cudaStream_t stream) {
  map_source(OneInput<From>{x}, out, formula, stream);
}

// out[i] = formula(x[i], y[i])
template <class From, class To, class Formula>
void map_pairs(const From* x, const From* y, std::span<To> out, Formula formula,
               cudaStream_t stream) {
  map_source(TwoInputs<From>{{x}, {y}}, out, formula, stream);
}

}  // namespace ulpgate::gpu::ULPGATE_BUILD
