#pragma once

#include <cuda_runtime_api.h>

namespace ulpgate::gpu {

// Throws an error that says what was being done, unless the call succeeded.
void check(cudaError_t status, const char* doing);

// For destructors, which cannot throw: says so on standard error.
void check_cleanup(cudaError_t status, const char* doing) noexcept;

}  // namespace ulpgate::gpu
