#pragma once

#include <cub/device/stable_sort.h>

CUB_NAMESPACE_BEGIN

struct DeviceSegmentedRadixSort {
  template <std::unsigned_integral Key, class Offsets>
  static cudaError_t SortPairs(void* storage, std::size_t& bytes, const Key* from, Key* to,
                               const std::uint32_t* values_from, std::uint32_t* values_to, int n,
                               int segments, Offsets begins, Offsets ends, int begin_bit,
                               int end_bit, cudaStream_t stream) {
    if (overlap(from, to, n) || overlap(values_from, values_to, n) || begin_bit != 0 ||
        end_bit != 8 * sizeof(Key)) {
      return cudaErrorInvalidValue;
    }
    const auto count = static_cast<std::size_t>(n);
    return with_storage(storage, bytes, count * sizeof(Key) + 1, stream, [=] {
      std::vector<std::size_t> order(count);
      std::iota(order.begin(), order.end(), 0);
      for (int i = 0; i < segments; ++i) {
        std::stable_sort(order.begin() + begins[i], order.begin() + ends[i],
                         [&](std::size_t a, std::size_t b) { return from[a] < from[b]; });
      }
      gather(from, order, to);
      gather(values_from, order, values_to);
    });
  }
};

CUB_NAMESPACE_END
