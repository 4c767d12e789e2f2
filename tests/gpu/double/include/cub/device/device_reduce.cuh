#pragma once

#include <algorithm>
#include <cub/util_namespace.cuh>
#include <vector>

CUB_NAMESPACE_BEGIN

// Rounds as CUB does in CUDA 12: each thread has a running sum, and those are merged in pairs.
template <class T, class Plus, class Total>
T reduce_on(std::size_t threads, const T* from, std::int64_t n, Plus plus, Total start) {
  const auto count = static_cast<std::size_t>(n);
  std::vector<Total> totals(from, from + std::min(threads, count));
  // A GPU never flushes f64.
  set_float_mode(sizeof(T) == 8 ? Ftz::off : kFtz);
  for (std::size_t i = threads; i < count; ++i)
    totals[i % threads] = plus(totals[i % threads], from[i]);
  for (std::size_t step = 1; step < totals.size(); step *= 2) {
    for (std::size_t i = 0; i + step < totals.size(); i += 2 * step)
      totals[i] = plus(totals[i], totals[i + step]);
  }
  const Total total = totals.empty() ? start : plus(start, totals[0]);
  set_float_mode(Ftz::off);
  return total;
}

inline constexpr std::size_t kReducingThreads = 256;

struct DeviceReduce {
  // A block takes tiles of 16 elements a thread, and a card a few thousand blocks.
  template <class T, class Plus, class Total>
  static cudaError_t Reduce(void* storage, std::size_t& bytes, const T* from, T* to, std::int64_t n,
                            Plus plus, Total start, cudaStream_t stream) {
    const std::size_t blocks =
        std::min<std::size_t>(static_cast<std::size_t>(n) / (16 * kReducingThreads) + 1, 4096);
    return with_storage(storage, bytes, blocks * sizeof(Total), stream,
                        [=] { *to = reduce_on(blocks * kReducingThreads, from, n, plus, start); });
  }
};

CUB_NAMESPACE_END
