// CUB's algorithms take a pointer to temporary storage and its size, and with a null pointer only
// report the size that they need. A "CUB call" here is a functor of those two.
#pragma once

#include <cub/util_namespace.cuh>

#include "impl_gpu/cuda_check.h"
#include "impl_gpu/scratch.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

// Wrapped in a namespace of this build's, so that its kernels are not folded with the other's.
namespace cub = CUB_NS_QUALIFIER;

// The width of the count's type chooses the width of CUB's offsets. Every variant uses this one.
using Count = std::int64_t;

template <class CubCall>
std::size_t temporary_bytes(const CubCall& call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes), "sizing CUB's storage");
  return padded(bytes);
}

template <class CubCall>
void run_cub(const Scratch& scratch, const CubCall& call) {
  std::size_t bytes = scratch.rest().size();
  check(call(scratch.rest().data(), bytes), "calling CUB");
}

}  // namespace ulpgate::gpu::ULPGATE_BUILD
