// cub::DeviceMergeSort as CUB calls. Only its Stable entry points promise stability.
#pragma once

#include <cub/device/device_merge_sort.cuh>

#include "impl_gpu/cub_call.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

// Input and output must not overlap.
template <class Key, class Less>
struct MergeSortKeys {
  std::size_t n;
  const Key* from = nullptr;
  Key* to = nullptr;
  Less less{};
  cudaStream_t stream = nullptr;

  cudaError_t operator()(void* storage, std::size_t& bytes) const {
    return cub::DeviceMergeSort::SortKeysCopy(storage, bytes, from, to, static_cast<Count>(n), less,
                                              stream);
  }
};

// In place.
template <class Key, class Less>
struct MergeSortPairs {
  std::size_t n;
  Key* keys = nullptr;
  std::uint32_t* indices = nullptr;
  Less less{};
  cudaStream_t stream = nullptr;

  cudaError_t operator()(void* storage, std::size_t& bytes) const {
    return cub::DeviceMergeSort::StableSortPairs(storage, bytes, keys, indices,
                                                 static_cast<Count>(n), less, stream);
  }
};

}  // namespace ulpgate::gpu::ULPGATE_BUILD
