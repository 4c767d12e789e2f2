// A test double of the CUDA runtime. "Device" memory is host memory, and a stream is a queue that
// runs when it is waited for. Its clock is made up, so its times say nothing about any GPU.
//
// The environment sets it up:
//   DOUBLE_CARDS=count   how many cards there are; two by default
//   DOUBLE_FAIL=name     the first call of this CUDA or NVML function fails
//   DOUBLE_FENCE=1       the host crashes if it touches device memory
//   DOUBLE_SHARED=bytes  the shared memory that a block may have
//   DOUBLE_SLOW_EVERY=k  every k-th sample ends throttled
//   DOUBLE_RAMP=ms       how long the card must be kept busy to reach its clock
//   DOUBLE_COOLS=1       it falls back to its idle clock after each sample
//   DOUBLE_TALLY=path    every process adds its costs to the Tally in this file
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <string>
#include <string_view>

namespace ulpgate::gpu_double {

// Enqueues a kernel. An error is also what cudaGetLastError returns next.
cudaError_t launch(cudaStream_t stream, std::function<void()> kernel);

// Called by a running kernel.
void fault(cudaError_t error);
std::uint64_t read_timer();
// Called by a kernel's host code: whether a sample's start event has been enqueued.
bool is_being_timed();

// What the clock of the NVML double follows.
struct Load {
  long busy_milliseconds = 0;
  long samples = 0;
  bool sample_has_just_ended = false;
};
Load& load();

// What a real card would have spent its time on.
struct Tally {
  std::uint64_t calls;
  std::uint64_t waits;
  std::uint64_t bytes_transferred;
  std::uint64_t contexts;
  // In the double's own kernels, fills and copies.
  std::uint64_t nanoseconds;
};
Tally& tally();

inline long setting(const char* name, long otherwise) {
  const char* value = std::getenv(name);
  return value == nullptr ? otherwise : std::stol(value);
}

inline bool fails_now(std::string_view function) {
  static const char* doomed = std::getenv("DOUBLE_FAIL");
  if (doomed == nullptr || function != doomed) return false;
  doomed = nullptr;
  return true;
}

// Each function of the runtime asks this once.
inline bool call_fails(std::string_view function) {
  ++tally().calls;
  return fails_now(function);
}

inline constexpr int kL2Bytes = 77'777;
inline int chosen_card = 0;

inline std::size_t shared_limit() {
  static const auto limit = static_cast<std::size_t>(setting("DOUBLE_SHARED", 227L * 1024));
  return limit;
}

}  // namespace ulpgate::gpu_double
