// nvcc reads this ahead of every kernel source.
#pragma once

#include <cub/version.cuh>

// These versions start each of merge sort's kernels while the one before still runs, and one reads
// its partitions before it waits for that: a race from sm_90 on (NVIDIA/cccl#5297). A definition on
// the command line would do nothing, since this header defines the macro again.
#if CUB_VERSION >= 200800 && CUB_VERSION < 300003
#include <cuda/std/__cccl/cuda_capabilities.h>
#undef _CCCL_HAS_PDL
#define _CCCL_HAS_PDL 0
#endif
