// A kernel source is compiled twice, with -ftz=false and -ftz=true, and ULPGATE_BUILD set to
// ftz_off and ftz_on. All device code lives in that namespace: the linker would fold two copies of
// one name, and one mode would silently run the other's kernel.
#pragma once

#include <cuda_runtime_api.h>

#include "impl_common/portable.h"
#include "ulpgate/gpu.h"

namespace ulpgate::gpu::ULPGATE_BUILD {

inline constexpr Ftz kFtz = Ftz::ULPGATE_FTZ;

// In place of on_gpu, for the kernels in key_sort/. They have no float instruction, so are compiled
// once and run in both modes.
constexpr Options in_both_modes(Options options) {
  options.device = DeviceKind::gpu;
  return options;
}

inline cudaStream_t stream_of(const Context& context) {
  return static_cast<cudaStream_t>(context.stream);
}

// The position of a thread in its launch.
struct Thread {
  std::size_t block;
  unsigned index;
};

struct Grid {
  std::size_t blocks;
  unsigned threads;
  std::size_t shared_bytes = 0;
};

inline constexpr unsigned kWarpThreads = 32;

// A launch of teams, whose size is a power of two. Those smaller than a warp share one, and so must
// all merge at the same points of their code.
struct Teams {
  std::size_t count;
  unsigned size;

  // A block of one warp would leave a multiprocessor half empty.
  [[nodiscard]] constexpr Grid grid() const {
    const unsigned threads = size > kWarpThreads ? size : 4 * kWarpThreads;
    return {(count * size + threads - 1) / threads, threads};
  }
};

}  // namespace ulpgate::gpu::ULPGATE_BUILD
