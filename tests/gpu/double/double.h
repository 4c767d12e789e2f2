// A test double of the CUDA runtime. "Device" memory is host memory, and a stream is a queue that
// runs when it is waited for. Its clock is made up, so its times say nothing about any GPU.
//
// The environment sets it up:
//   DOUBLE_CARDS=count   how many cards there are; two by default
//   DOUBLE_FAIL=name     the first call of this CUDA or NVML function fails
//   DOUBLE_FENCE=1       the host crashes if it touches device memory
//   DOUBLE_SHARED=bytes  the shared memory that a block may have
//   DOUBLE_SLOW_EVERY=k  every k-th reading of the clock is throttled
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

inline std::size_t shared_limit() {
  static const auto limit = static_cast<std::size_t>(setting("DOUBLE_SHARED", 227L * 1024));
  return limit;
}

}  // namespace ulpgate::gpu_double
