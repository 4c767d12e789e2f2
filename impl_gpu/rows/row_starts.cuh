#pragma once

#include <cstddef>
#include <iterator>

#include "impl_gpu/build.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

// The offsets of CUB's segments, with no array and no launch to fill one.
template <class Offset>
struct RowStarts {
  using iterator_category = std::random_access_iterator_tag;
  using value_type = Offset;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = Offset;

  Offset cols;
  Offset first = 0;

  __host__ __device__ Offset operator[](difference_type row) const { return *(*this + row); }
  __host__ __device__ Offset operator*() const { return first; }
  __host__ __device__ RowStarts operator+(difference_type rows) const {
    return {cols, static_cast<Offset>(first + rows * cols)};
  }
};

}  // namespace ulpgate::gpu::ULPGATE_BUILD
