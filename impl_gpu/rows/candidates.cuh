#pragma once

#include "impl_gpu/build.cuh"
#include "ulpgate/rows.h"

namespace ulpgate::gpu::ULPGATE_BUILD {

// What one launch of a top-k reads and writes. It keeps the first k of each group in a row.
template <class T>
struct Candidates {
  Rows rows;
  std::size_t group;
  std::size_t k;
  // How many of a row's are left.
  std::size_t kept;
  const T* values;
  // Null for the input itself.
  const std::uint32_t* indices;
  T* kept_values;
  std::uint32_t* kept_indices;

  // Makes candidate `col` of a row the one at `place` among those kept of a group.
  __device__ void keep(std::size_t row, std::size_t col, std::size_t of_group,
                       std::size_t place) const {
    const std::size_t from = row * rows.cols + col;
    const std::size_t to = row * kept + of_group * (group < k ? group : k) + place;
    kept_values[to] = values[from];
    kept_indices[to] = indices == nullptr ? static_cast<std::uint32_t>(col) : indices[from];
  }
};

}  // namespace ulpgate::gpu::ULPGATE_BUILD
