#pragma once

#include <cub/util_namespace.cuh>
#include <numeric>

CUB_NAMESPACE_BEGIN

struct DeviceScan {
  template <class T>
  static cudaError_t InclusiveSum(void* storage, std::size_t& bytes, const T* from, T* to, int n,
                                  cudaStream_t stream) {
    return with_storage(storage, bytes, 1000, stream,
                        [=] { std::partial_sum(from, from + n, to); });
  }
};

CUB_NAMESPACE_END
