// cub::DeviceRadixSort as CUB calls. It is stable in both directions. Input and output must not
// overlap.
#pragma once

#include <algorithm>
#include <cub/device/device_radix_sort.cuh>

#include "impl_gpu/cub_call.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

template <class Key, Direction kDirection = Direction::asc>
struct RadixSortKeys {
  std::size_t n;
  const Key* from = nullptr;
  Key* to = nullptr;
  cudaStream_t stream = nullptr;

  cudaError_t operator()(void* storage, std::size_t& bytes) const {
    const auto count = static_cast<Count>(n);
    constexpr int kBits = 8 * sizeof(Key);
    if constexpr (kDirection == Direction::asc) {
      return cub::DeviceRadixSort::SortKeys(storage, bytes, from, to, count, 0, kBits, stream);
    } else {
      return cub::DeviceRadixSort::SortKeysDescending(storage, bytes, from, to, count, 0, kBits,
                                                      stream);
    }
  }
};

template <class Key, Direction kDirection = Direction::asc>
struct RadixSortPairs {
  std::size_t n;
  const Key* from = nullptr;
  Key* to = nullptr;
  const std::uint32_t* indices_from = nullptr;
  std::uint32_t* indices_to = nullptr;
  cudaStream_t stream = nullptr;

  cudaError_t operator()(void* storage, std::size_t& bytes) const {
    const auto count = static_cast<Count>(n);
    constexpr int kBits = 8 * sizeof(Key);
    if constexpr (kDirection == Direction::asc) {
      return cub::DeviceRadixSort::SortPairs(storage, bytes, from, to, indices_from, indices_to,
                                             count, 0, kBits, stream);
    } else {
      return cub::DeviceRadixSort::SortPairsDescending(storage, bytes, from, to, indices_from,
                                                       indices_to, count, 0, kBits, stream);
    }
  }
};

// For keys whose direction CUB is to see to. `x` and `out` hold Keys, whatever their type says.
template <class Key, class T>
void radix_sort_as(std::span<const T> x, std::span<T> out, Direction direction,
                   const Context& context) {
  const auto* from = reinterpret_cast<const Key*>(x.data());
  auto* to = reinterpret_cast<Key*>(out.data());
  const Scratch scratch(context);
  if (direction == Direction::asc) {
    run_cub(scratch, RadixSortKeys<Key>{x.size(), from, to, stream_of(context)});
  } else {
    run_cub(scratch, RadixSortKeys<Key, Direction::desc>{x.size(), from, to, stream_of(context)});
  }
}

template <class Key>
std::size_t radix_sort_as_bytes(std::size_t n) {
  return std::max(temporary_bytes(RadixSortKeys<Key>{n}),
                  temporary_bytes(RadixSortKeys<Key, Direction::desc>{n}));
}

}  // namespace ulpgate::gpu::ULPGATE_BUILD
