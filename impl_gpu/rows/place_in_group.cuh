// A thread for each candidate finds its place in its group, by counting those that come before it.
// In a group that is two sorted runs, it counts by a binary search of the other run.
#pragma once

#include "impl_gpu/packs.cuh"
#include "impl_gpu/rows/candidates.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

template <class By, class T>
struct PlaceInGroup {
  By by;
  Candidates<T> candidates;
  bool is_in_runs;

  __device__ void operator()(Thread thread) const {
    const Rows rows = candidates.rows;
    const std::size_t at = thread.block * kBlockThreads + thread.index;
    if (at >= rows.count * rows.cols) return;
    const std::size_t row = at / rows.cols;
    const std::size_t col = at - row * rows.cols;
    const std::size_t group = col / candidates.group;
    const std::size_t own = col - group * candidates.group;
    const std::size_t left = rows.cols - group * candidates.group;
    const std::size_t length = left < candidates.group ? left : candidates.group;

    const T* values = candidates.values + (at - own);
    const auto score = by.score(values[own]);
    const auto is_before = [&](std::size_t i) {
      return i < own ? by.score(values[i]) <= score : by.score(values[i]) < score;
    };
    const std::size_t place =
        is_in_runs ? search(own, length, is_before) : count(length, is_before);
    if (place < candidates.k) candidates.keep(row, col, group, place);
  }

  __device__ static std::size_t count(std::size_t length, const auto& is_before) {
    unsigned before = 0;
#pragma unroll 2
    for (unsigned i = 0; i < static_cast<unsigned>(length); ++i) before += is_before(i) ? 1U : 0U;
    return before;
  }

  [[nodiscard]] __device__ std::size_t search(std::size_t own, std::size_t length,
                                              const auto& is_before) const {
    const std::size_t run = candidates.group / 2;
    std::size_t low = own < run ? run : 0;
    std::size_t high = own < run ? length : run;
#pragma unroll 1
    while (low < high) {
      const std::size_t middle = (low + high) / 2;
      if (is_before(middle)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return own + low - run;
  }
};

}  // namespace ulpgate::gpu::ULPGATE_BUILD
