// The device code that the harness itself needs. It does no float arithmetic, so is compiled once.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <vector>

#include "core/watched.h"
#include "ulpgate/variant.h"

namespace ulpgate::gpu {

// In host memory that the device can reach.
struct Hold {
  volatile int released;
  volatile int timed_out;
};

// Keeps the stream busy until `released` is set or the time is up.
void launch_hold(Hold* hold, std::uint64_t timeout_ns, cudaStream_t stream);

// In host memory too.
struct WatchedLines {
  std::array<std::uint64_t, kMostWatched * kWatchedBytes / sizeof(std::uint64_t)> words;
};

// Copies the lines, all at once.
void launch_watch(std::span<const std::byte* const> lines, WatchedLines* to, cudaStream_t stream);

// Loops that only move a call's bytes.
std::vector<detail::ErasedKernel> limit_loops();

// Like 90 for sm_90.
int oldest_built_architecture();
// Like 300001 for 3.0.1.
int built_cccl_version();

}  // namespace ulpgate::gpu
