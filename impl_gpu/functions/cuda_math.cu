// CUDA's accurate functions.
#include "impl_common/functions/by_library.h"
#include "impl_gpu/functions/evaluate.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

#ifdef __CUDACC__
using CudaMath = StandardMath;
#else
using CudaMath = LikeCuda<StandardMath>;
#endif

template <class Float>
using ByCudaMath = ByLibrary<Float, CudaMath>;

const auto of_cuda_math = register_functions<ByCudaMath>(
    [](auto /*op*/) { return stating(kUsualUlps, {.name = "cuda_math", .source = "cuda"}); });

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
