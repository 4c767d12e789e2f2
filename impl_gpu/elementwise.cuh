// The kernels around a per-element formula. Indices are 64-bit throughout.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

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

// out[i] = make(i) for i in [begin, end). Neighbouring threads write neighbouring items.
template <class Item, class Make>
struct Tabulate {
  // A thread needs several loads in flight to hide the memory's latency.
  static constexpr std::size_t kPerThread = sizeof(Item) <= kVectorBytes ? 4 : 1;
  static constexpr std::size_t kTile = kPerThread * kBlockThreads;

  Item* out;
  std::size_t begin;
  std::size_t end;
  Make make;

  __device__ void operator()(Thread thread) const {
    const std::size_t tile = begin + thread.block * kTile;
    const std::size_t first = tile + thread.index;
    if (tile + kTile > end) {
#pragma unroll 1
      for (std::size_t i = first; i < end; i += kBlockThreads) out[i] = make(i);
      return;
    }
    // All loads come before any store, which might otherwise alias them and hold them back.
    std::array<Item, kPerThread> items;
#pragma unroll
    for (std::size_t k = 0; k < kPerThread; ++k) items[k] = make(first + k * kBlockThreads);
#pragma unroll
    for (std::size_t k = 0; k < kPerThread; ++k) out[first + k * kBlockThreads] = items[k];
  }
};

template <class Item, class Make>
void tabulate(Item* out, std::size_t begin, std::size_t end, Make make, cudaStream_t stream) {
  using Body = Tabulate<Item, Make>;
  if (begin == end) return;
  launch({(end - begin + Body::kTile - 1) / Body::kTile, kBlockThreads},
         Body{out, begin, end, make}, stream);
}

// Whole packs by `make_pack(pack's index)`, and what is left by `make_one(element's index)`. That
// is everything if a buffer is not aligned for packs.
template <std::size_t kLanes, class T, class MakePack, class MakeOne>
void tabulate_packs(std::span<T> out, MakePack make_pack, MakeOne make_one, cudaStream_t stream,
                    bool input_is_aligned = true) {
  using Item = Pack<T, kLanes>;
  const bool aligned = input_is_aligned && is_aligned_for<Item>(out.data());
  const std::size_t packs = aligned ? out.size() / kLanes : 0;
  tabulate(reinterpret_cast<Item*>(out.data()), 0, packs, make_pack, stream);
  tabulate(out.data(), packs * kLanes, out.size(), make_one, stream);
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

template <class From, class Formula>
struct OfElement {
  const From* x;
  Formula formula;

  __device__ auto operator()(std::size_t i) const { return formula(x[i]); }
};

template <class From, std::size_t kLanes, class Formula>
struct OfPack {
  const Pack<From, kLanes>* x;
  Formula formula;

  __device__ auto operator()(std::size_t pack) const {
    const Pack<From, kLanes> loaded = x[pack];
    Pack<decltype(formula(From{})), kLanes> made;
#pragma unroll
    for (std::size_t k = 0; k < kLanes; ++k) made.lanes[k] = formula(loaded.lanes[k]);
    return made;
  }
};

// out[i] = formula(x[i]), one element to a load. The two may be the same memory.
template <class From, class To, class Formula>
void map_elements(const From* x, std::span<To> out, Formula formula, cudaStream_t stream) {
  tabulate(out.data(), 0, out.size(), OfElement<From, Formula>{x, formula}, stream);
}

// The same, with the wider type moving 128 bits at a time. Giving the narrower one that many too
// would leave gaps between what neighbouring threads touch of the wider.
template <class From, class To, class Formula>
void map_vectors(const From* x, std::span<To> out, Formula formula, cudaStream_t stream) {
  constexpr std::size_t kLanes = kVectorBytes / std::max(sizeof(From), sizeof(To));
  using Loaded = Pack<From, kLanes>;
  tabulate_packs<kLanes>(out,
                         OfPack<From, kLanes, Formula>{reinterpret_cast<const Loaded*>(x), formula},
                         OfElement<From, Formula>{x, formula}, stream, is_aligned_for<Loaded>(x));
}

}  // namespace ulpgate::gpu::ULPGATE_BUILD
