// To and from the small floats: our formulas, and the conversions of cuda_fp8.h and cuda_fp4.h.
#include <cuda_fp8.h>
// From CUDA 12.8, as is e8m0.
#if __has_include(<cuda_fp4.h>)
#include <cuda_fp4.h>
#endif

#include "impl_common/small_floats.h"
#include "impl_common/variants.h"
#include "impl_gpu/conversions.cuh"
#include "impl_gpu/elementwise.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

struct OurSmall {
  template <class To>
  __device__ static To round(float x, Overflow overflow, To /*type*/) {
    return round_to_small<To>(x, overflow);
  }
  template <class T>
  __device__ static float widen(T x) {
    return widen_small(x);
  }
};

template <class T>
concept Fp8 = std::same_as<T, e4m3> || std::same_as<T, e5m2>;

template <Fp8 T>
constexpr __nv_fp8_interpretation_t kKind = std::same_as<T, e4m3> ? __NV_E4M3 : __NV_E5M2;

struct CudaSmall {
  template <Fp8 To>
  __device__ static To round(float x, Overflow overflow, To /*type*/) {
    return {__nv_cvt_float_to_fp8(x, overflow == Overflow::saturate ? __NV_SATFINITE : __NV_NOSAT,
                                  kKind<To>)};
  }
  template <Fp8 T>
  __device__ static float widen(T x) {
    return to_compute(f16{__nv_cvt_fp8_to_halfraw(x.bits, kKind<T>).x});
  }

#if __has_include(<cuda_fp4.h>)
  __device__ static e2m1 round(float x, Overflow /*overflow*/, e2m1 /*type*/) {
    return {__nv_cvt_float_to_fp4(x, __NV_E2M1, cudaRoundNearest)};
  }
  __device__ static float widen(e2m1 x) {
    return to_compute(f16{__nv_cvt_fp4_to_halfraw(x.bits, __NV_E2M1).x});
  }
  __device__ static float widen(e8m0 x) {
    return to_compute(bf16{__nv_cvt_e8m0_to_bf16raw(x.bits).x});
  }
#endif
};

// The overflow is a constant, since the header has an instruction for only one of the two.
template <class Way, class To, Overflow kOverflow>
struct ToSmall {
  template <class T>
  __device__ To operator()(T value) const {
    return Way::round(to_compute(value), kOverflow, To{});
  }
};

template <class Way, class To>
struct FromSmall {
  template <class T>
  __device__ To operator()(T value) const {
    return round_to<To>(Way::widen(value));
  }
};

template <class Way>
struct SmallKernel {
  template <class T, class To, class = decltype(Way::round(0, Overflow{}, To{}))>
  void operator()(std::span<const T> x, std::span<To> out, Overflow overflow,
                  const Context& context) const {
    if constexpr (Small<To>::kHasNan) {
      if (overflow == Overflow::nonfinite)
        return map_elements(x.data(), out, ToSmall<Way, To, Overflow::nonfinite>{},
                            stream_of(context));
    }
    map_elements(x.data(), out, ToSmall<Way, To, Overflow::saturate>{}, stream_of(context));
  }

  template <class T, class To, class = decltype(Way::widen(T{}))>
  void operator()(std::span<const T> x, std::span<To> out, const Context& context) const {
    map_elements(x.data(), out, FromSmall<Way, To>{}, stream_of(context));
  }
};

const Variants<ConvertToSmall, ConvertFromSmall> our_small{on_gpu({.name = "branchless"}),
                                                           SmallKernel<OurSmall>{}};
const Variants<ConvertToSmall, ConvertFromSmall> cuda_small{
    on_gpu({.name = "cuda_intrinsics", .source = "cuda"}), SmallKernel<CudaSmall>{}};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
