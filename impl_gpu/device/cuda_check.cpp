#include "impl_gpu/cuda_check.h"

#include <fmt/format.h>

#include <cstdio>
#include <exception>
#include <stdexcept>

namespace ulpgate::gpu {

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  throw std::runtime_error(fmt::format("CUDA error {} while {}: {}", cudaGetErrorName(status),
                                       doing, cudaGetErrorString(status)));
}

void check_cleanup(cudaError_t status, const char* doing) noexcept {
  // After a kernel's fault every call fails, and the first failure is already being reported.
  if (status == cudaSuccess || std::uncaught_exceptions() > 0) return;
  std::fprintf(stderr, "ulpgate: CUDA error %s while %s\n", cudaGetErrorName(status), doing);
}

}  // namespace ulpgate::gpu
