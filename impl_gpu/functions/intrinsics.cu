// The approximations that a GPU has in hardware, for f32 and 16 bits. It has none for erf.
#include "impl_common/functions/by_library.h"
#include "impl_gpu/functions/evaluate.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

struct FastMath {
  __device__ static float exp(float x) { return __expf(x); }
  __device__ static float log(float x) { return __logf(x); }
  __device__ static float divide(float x, float y) { return __fdividef(x, y); }
  // Only CUDA 12.8 gave it a name.
  __device__ static float tanh(float x) {
#ifdef __CUDACC__
    asm("tanh.approx.f32 %0, %0;" : "+f"(x));
    return x;
#else
    return tanh_approx(x);
#endif
  }
};

template <class Float>
using ByIntrinsics = ByLibrary<Float, FastMath>;

template <class Op>
Variant<Op> by_intrinsics(std::string_view caveat = {}, bool (*applies)(Types) = nullptr) {
  return {on_gpu(stating(kUsualUlps, {.name = "cuda_intrinsics",
                                      .source = "cuda",
                                      .caveat = caveat,
                                      .caveat_applies = applies})),
          []<class T>(std::span<const T> x, std::span<T> out, const Context& context) requires(
              sizeof(T) <= 4){Evaluate<ByIntrinsics, Op>{}(x, out, context);
}
};  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD

constexpr bool is_f32(Types types) { return types.dtype == Dtype::f32; }
constexpr bool has_over_8_bits(Types types) { return types.dtype != Dtype::bf16; }

// These are NVIDIA's own figures.
constexpr std::string_view kGrows = "The error of __expf grows by 1.2 ulps with each unit of |x|.";
const std::tuple of_intrinsics{
    by_intrinsics<Exp>(kGrows, is_f32),
    by_intrinsics<Log>("Near 1, only the absolute error of __logf is small.", is_f32),
    by_intrinsics<Tanh>("tanh.approx has 11 good bits.", has_over_8_bits),
    by_intrinsics<Sigmoid>(kGrows, is_f32),
    by_intrinsics<Silu>(),
    by_intrinsics<GeluTanh>()};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
