// Registration of a CUDA kernel, in a file that ulpgate_add_cuda_sources compiles once for each
// FTZ mode:
//
//   const Variant<Cast> registration{on_gpu({.name = "mine"}), my_cast};
//
// Its spans are device memory, and it enqueues its work on `context.stream`, a cudaStream_t.
#pragma once

#include "ulpgate/variant.h"

#ifndef ULPGATE_FTZ
#error \
    "add this file with ulpgate_add_executable or ulpgate_add_cuda_sources, which set its FTZ mode"
#endif

namespace ulpgate {

// Static, since each build has its own.
static constexpr Options on_gpu(Options options) {
  options.device = DeviceKind::gpu;
  options.ftz = Ftz::ULPGATE_FTZ;
  return options;
}

}  // namespace ulpgate
