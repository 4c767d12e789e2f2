#pragma once

#include <cub/device/stable_sort.h>

CUB_NAMESPACE_BEGIN

struct DeviceMergeSort {
  template <class Key, class Less>
  static cudaError_t SortKeysCopy(void* storage, std::size_t& bytes, const Key* from, Key* to,
                                  std::int64_t n, Less less, cudaStream_t stream) {
    if (overlap(from, to, n)) return cudaErrorInvalidValue;
    return stable_sort(storage, bytes, from, to, nullptr, nullptr, n, less, stream);
  }

  template <class Key, class Less>
  static cudaError_t StableSortPairs(void* storage, std::size_t& bytes, Key* keys,
                                     std::uint32_t* values, std::int64_t n, Less less,
                                     cudaStream_t stream) {
    return stable_sort(storage, bytes, keys, keys, values, values, n, less, stream);
  }
};

CUB_NAMESPACE_END
