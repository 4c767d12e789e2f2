// Elements that one instruction moves together.
#pragma once

#include <cstdint>

#include "impl_gpu/build.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

inline constexpr unsigned kBlockThreads = 256;
inline constexpr std::size_t kVectorBytes = 16;
// A thread needs several loads in flight to hide the memory's latency.
inline constexpr std::size_t kInFlight = 4;

template <class T, std::size_t kLanes = kVectorBytes / sizeof(T)>
struct alignas(sizeof(T) * kLanes) Pack {
  portable::array<T, kLanes> lanes;
};

template <std::size_t kLanes, class T>
__host__ __device__ bool is_aligned_for(const T* elements) {
  return reinterpret_cast<std::uintptr_t>(elements) % sizeof(Pack<T, kLanes>) == 0;
}

constexpr std::size_t groups_of(std::size_t size, std::size_t count) {
  return (count + size - 1) / size;
}

// Writes a pack from element `at` of `out` on, as far as the `n` elements of `out` reach.
template <class T, std::size_t kLanes>
__device__ void store_within(T* out, std::size_t n, std::size_t at, Pack<T, kLanes> pack) {
  if (at + kLanes <= n && is_aligned_for<kLanes>(out)) {
    reinterpret_cast<Pack<T, kLanes>*>(out)[at / kLanes] = pack;
    return;
  }
#pragma unroll
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    if (at + lane < n) out[at + lane] = pack.lanes[lane];
  }
}

}  // namespace ulpgate::gpu::ULPGATE_BUILD
