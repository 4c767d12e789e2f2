// The kernels around a per-element formula. Indices are 64-bit throughout.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <type_traits>

#include "impl_gpu/launch.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

inline constexpr unsigned kBlockThreads = 256;
inline constexpr std::size_t kVectorBytes = 16;

// Elements that one instruction moves together, as far as they fit in 128 bits.
template <class T, std::size_t kLanes>
struct alignas(sizeof(T) * kLanes < kVectorBytes ? sizeof(T) * kLanes : kVectorBytes) Pack {
  std::array<T, kLanes> lanes;
};

template <class Item>
bool is_aligned_for(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) % alignof(Item) == 0;
}

// An input whose element i is i.
struct Indices {
  __device__ std::size_t operator[](std::size_t i) const { return i; }
};

template <class Item>
struct Pair {
  Item x;
  Item y;
};

// Two inputs as one.
template <class Item>
struct Pairs {
  const Item* x;
  const Item* y;

  __device__ Pair<Item> operator[](std::size_t i) const { return {x[i], y[i]}; }
};

// out[i] = formula(x[i]) for i in [begin, end). Neighbouring threads touch neighbouring items.
template <class Input, class Item, class Formula>
struct MapItems {
  // A thread needs several loads in flight to hide the memory's latency.
  static constexpr std::size_t kPerThread = sizeof(Item) <= kVectorBytes ? 4 : 1;
  static constexpr std::size_t kTile = kPerThread * kBlockThreads;

  Input x;
  Item* out;
  std::size_t begin;
  std::size_t end;
  Formula formula;

  __device__ void operator()(Thread thread) const {
    const std::size_t tile = begin + thread.block * kTile;
    const std::size_t first = tile + thread.index;
    if (tile + kTile > end) {
#pragma unroll 1
      for (std::size_t i = first; i < end; i += kBlockThreads) out[i] = formula(x[i]);
      return;
    }
    // All loads come first, since a store or a formula's branch would hold back those after it.
    std::array<std::remove_cvref_t<decltype(x[0])>, kPerThread> loaded;
#pragma unroll
    for (std::size_t k = 0; k < kPerThread; ++k) loaded[k] = x[first + k * kBlockThreads];
#pragma unroll
    for (std::size_t k = 0; k < kPerThread; ++k)
      out[first + k * kBlockThreads] = formula(loaded[k]);
  }
};

// One item to a load, from the item `begin` on. Input and output may be the same memory.
template <class Input, class Item, class Formula>
void map_items(Input x, std::span<Item> out, Formula formula, cudaStream_t stream,
               std::size_t begin = 0) {
  using Body = MapItems<Input, Item, Formula>;
  const std::size_t tiles = (out.size() - begin + Body::kTile - 1) / Body::kTile;
  if (tiles == 0) return;
  launch({tiles, kBlockThreads}, Body{x, out.data(), begin, out.size(), formula}, stream);
}

// The whole packs at the start of `elements`: none, if it is not aligned for them.
template <std::size_t kLanes, class T>
std::span<Pack<T, kLanes>> packs_in(std::span<T> elements) {
  using Item = Pack<T, kLanes>;
  if (!is_aligned_for<Item>(elements.data())) return {};
  return {reinterpret_cast<Item*>(elements.data()), elements.size() / kLanes};
}

// Whole packs by `make_pack(pack's index)`, and what is left by `make_one(element's index)`.
template <std::size_t kLanes, class T, class MakePack, class MakeOne>
void tabulate_packs(std::span<T> out, MakePack make_pack, MakeOne make_one, cudaStream_t stream) {
  const auto packs = packs_in<kLanes>(out);
  map_items(Indices{}, packs, make_pack, stream);
  map_items(Indices{}, out, make_one, stream, packs.size() * kLanes);
}

template <std::size_t kLanes, class Formula>
struct EachIndex {
  Formula formula;

  __device__ auto operator()(std::size_t pack) const {
    Pack<decltype(formula(pack)), kLanes> made;
#pragma unroll
    for (std::size_t k = 0; k < kLanes; ++k) made.lanes[k] = formula(pack * kLanes + k);
    return made;
  }
};

// out[i] = formula(i), with 128-bit stores.
template <class T, class Formula>
void tabulate_vectors(std::span<T> out, Formula formula, cudaStream_t stream) {
  constexpr std::size_t kLanes = kVectorBytes / sizeof(T);
  tabulate_packs<kLanes>(out, EachIndex<kLanes, Formula>{formula}, formula, stream);
}

template <class Formula>
struct EachLane {
  Formula formula;

  template <class From, std::size_t kLanes>
  __device__ auto operator()(Pack<From, kLanes> loaded) const {
    Pack<decltype(formula(From{})), kLanes> made;
#pragma unroll
    for (std::size_t k = 0; k < kLanes; ++k) made.lanes[k] = formula(loaded.lanes[k]);
    return made;
  }
};

// out[i] = formula(x[i]), with the wider type moving 128 bits at a time. Giving the narrower one
// that many too would leave gaps between what neighbouring threads touch of the wider.
template <class From, class To, class Formula>
void map_vectors(const From* x, std::span<To> out, Formula formula, cudaStream_t stream) {
  constexpr std::size_t kLanes = kVectorBytes / std::max(sizeof(From), sizeof(To));
  using Loaded = Pack<From, kLanes>;
  const auto packs = packs_in<kLanes>(out.first(is_aligned_for<Loaded>(x) ? out.size() : 0));
  map_items(reinterpret_cast<const Loaded*>(x), packs, EachLane<Formula>{formula}, stream);
  map_items(x, out, formula, stream, packs.size() * kLanes);
}

// Applies a formula of two operands to a pair of elements, or to each lane of a pair of packs.
template <class Formula>
struct OfPair {
  Formula formula;

  template <class From>
  __device__ auto operator()(Pair<From> pair) const {
    return formula(pair.x, pair.y);
  }

  template <class From, std::size_t kLanes>
  __device__ auto operator()(Pair<Pack<From, kLanes>> pair) const {
    Pack<decltype(formula(From{}, From{})), kLanes> made;
#pragma unroll
    for (std::size_t k = 0; k < kLanes; ++k)
      made.lanes[k] = formula(pair.x.lanes[k], pair.y.lanes[k]);
    return made;
  }
};

// out[i] = formula(x[i], y[i]), with 128-bit loads.
template <class From, class To, class Formula>
void map_vector_pairs(const From* x, const From* y, std::span<To> out, Formula formula,
                      cudaStream_t stream) {
  constexpr std::size_t kLanes = kVectorBytes / sizeof(From);
  using Loaded = Pack<From, kLanes>;
  const bool aligned = is_aligned_for<Loaded>(x) && is_aligned_for<Loaded>(y);
  const auto packs = packs_in<kLanes>(out.first(aligned ? out.size() : 0));
  map_items(Pairs<Loaded>{reinterpret_cast<const Loaded*>(x), reinterpret_cast<const Loaded*>(y)},
            packs, OfPair<Formula>{formula}, stream);
  map_items(Pairs<From>{x, y}, out, OfPair<Formula>{formula}, stream, packs.size() * kLanes);
}

}  // namespace ulpgate::gpu::ULPGATE_BUILD
