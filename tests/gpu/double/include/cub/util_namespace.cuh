// The headers here stand in for CUB's. They keep its documented rules for storage, overlap and
// stability, so they test how it is called. None of CUB itself runs.
#pragma once

#include <cstring>

#include "core/float_mode.h"
#include "double.h"
#include "impl_gpu/build.cuh"

#define CUB_NS_QUALIFIER ::ulpgate::gpu::ULPGATE_BUILD::cub_double
#define CUB_NAMESPACE_BEGIN namespace ulpgate::gpu::ULPGATE_BUILD::cub_double {
#define CUB_NAMESPACE_END }

CUB_NAMESPACE_BEGIN

// Reports `needed`, or scribbles over that much storage and runs `work`.
inline cudaError_t with_storage(void* storage, std::size_t& bytes, std::size_t needed,
                                cudaStream_t stream, const std::function<void()>& work) {
  if (storage == nullptr) {
    bytes = needed;
    return cudaSuccess;
  }
  if (bytes < needed) return cudaErrorInvalidValue;
  return gpu_double::launch(stream, [=] {
    std::memset(storage, 0xcb, needed);
    work();
  });
}

template <class T>
bool overlap(const T* a, const T* b, std::int64_t n) {
  return a != nullptr && a < b + n && b < a + n;
}

CUB_NAMESPACE_END
