// The only kernel launches of our own. A kernel is a functor for one thread's work, which lets the
// tests run it on the host by putting another file in the place of this one.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "impl_gpu/build.cuh"
#include "impl_gpu/cuda_check.h"
#include "impl_gpu/team.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

inline constexpr std::size_t kUnaskedSharedBytes = 48 * 1024;

template <class Body>
__global__ void run_threads(Body body) {
  body(Thread{blockIdx.x, threadIdx.x});
}

// The bound keeps the registers few enough for the largest block to launch. Left to aim at two such
// blocks, nvcc saves registers by issuing loads one at a time.
template <class Body>
__global__ void __launch_bounds__(1024, 1) run_phases(Body body) {
  extern __shared__ std::uint32_t shared_words[];
#pragma unroll
  for (int phase = 0; phase < Body::kPhases; ++phase) {
    if (phase > 0) __syncthreads();
    body(phase, Thread{blockIdx.x, threadIdx.x}, shared_words);
  }
}

template <class Body>
struct InTeams {
  Teams teams;
  Body body;
};

// Threads past the last team do its work again, since a shuffle needs every thread of a warp.
template <class Body>
__global__ void __launch_bounds__(Body::kMostThreads, 1) run_teams(InTeams<Body> work) {
  alignas(8) __shared__ std::uint32_t shared[ThreadTeam::kSharedWords];
  const auto [count, size] = work.teams;
  const std::size_t team = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) >> __popc(size - 1);
  work.body(team < count ? team : count - 1, ThreadTeam(size, threadIdx.x & (size - 1), shared));
}

template <class Body>
void launch_kernel(void (*kernel)(Body), Grid grid, Body body, cudaStream_t stream) {
  void* argument = &body;
  check(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), static_cast<unsigned>(grid.blocks),
                         grid.threads, &argument, grid.shared_bytes, stream),
        "launching a kernel");
}

template <class Body>
void launch(Grid grid, Body body, cudaStream_t stream) {
  launch_kernel(run_threads<Body>, grid, body, stream);
}

// For a body with shared memory: all of a block's threads end one phase before any starts the next.
template <class Body>
void launch_in_phases(Grid grid, Body body, cudaStream_t stream) {
  if (grid.shared_bytes > kUnaskedSharedBytes) {
    check(cudaFuncSetAttribute(run_phases<Body>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(grid.shared_bytes)),
          "asking for shared memory");
  }
  launch_kernel(run_phases<Body>, grid, body, stream);
}

// The body gets the number of a team, and the team.
template <class Body>
void launch_teams(Teams teams, Body body, cudaStream_t stream) {
  launch_kernel(run_teams<Body>, teams.grid(), InTeams<Body>{teams, body}, stream);
}

__device__ inline std::uint64_t device_nanoseconds() {
  std::uint64_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

}  // namespace ulpgate::gpu::ULPGATE_BUILD
