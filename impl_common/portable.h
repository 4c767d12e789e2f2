// What lets one formula serve the CPU and a GPU. Device code may call nothing of `std`: told to
// allow that, nvcc compiles a call like std::isunordered without a word, and drops it.
#pragma once

#ifdef __CUDACC__

#include <cuda/std/array>
#include <cuda/std/cmath>
#include <cuda/std/limits>
#include <cuda/std/span>

#define ULPGATE_HOST_DEVICE __host__ __device__

namespace ulpgate {

namespace portable = ::cuda::std;

// CUDA 12.4 has none.
template <class To, class From>
ULPGATE_HOST_DEVICE constexpr To bit_cast(const From& from) {
  return __builtin_bit_cast(To, from);
}

}  // namespace ulpgate

#else

#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <span>

#define ULPGATE_HOST_DEVICE

namespace ulpgate {

namespace portable = ::std;
using std::bit_cast;

}  // namespace ulpgate

#endif
