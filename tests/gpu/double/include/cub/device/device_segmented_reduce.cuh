#pragma once

#include <cub/device/device_reduce.cuh>

CUB_NAMESPACE_BEGIN

struct DeviceSegmentedReduce {
  template <class T, class Offsets, class Plus, class Total>
  static cudaError_t Reduce(void* storage, std::size_t& bytes, const T* from, T* to, int segments,
                            Offsets begins, Offsets ends, Plus plus, Total start,
                            cudaStream_t stream) {
    return with_storage(storage, bytes, 1, stream, [=] {
      for (int i = 0; i < segments; ++i)
        to[i] = reduce_on(kReducingThreads, from + begins[i], ends[i] - begins[i], plus, start);
    });
  }
};

CUB_NAMESPACE_END
