#pragma once

#include <algorithm>
#include <cub/util_namespace.cuh>
#include <numeric>
#include <vector>

CUB_NAMESPACE_BEGIN

template <class T>
void gather(const T* from, const std::vector<std::size_t>& order, T* to) {
  if (from == nullptr) return;
  const std::vector<T> copy(from, from + order.size());
  for (std::size_t i = 0; i < order.size(); ++i) to[i] = copy[order[i]];
}

// The values may be null.
template <class Key, class Less>
cudaError_t stable_sort(void* storage, std::size_t& bytes, const Key* from, Key* to,
                        const std::uint32_t* values_from, std::uint32_t* values_to, std::int64_t n,
                        Less less, cudaStream_t stream) {
  const auto count = static_cast<std::size_t>(n);
  return with_storage(storage, bytes, count * sizeof(Key) + 1, stream, [=] {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    // A GPU never flushes f64.
    set_float_mode(sizeof(Key) == 8 ? Ftz::off : kFtz);
    std::stable_sort(order.begin(), order.end(),
                     [&](std::size_t a, std::size_t b) { return less(from[a], from[b]); });
    set_float_mode(Ftz::off);
    gather(from, order, to);
    gather(values_from, order, values_to);
  });
}

CUB_NAMESPACE_END
