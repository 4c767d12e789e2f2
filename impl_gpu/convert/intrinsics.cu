// CUDA's conversions, as they are and mended.
#include "impl_common/variants.h"
#include "impl_gpu/convert/functors.cuh"
#include "impl_gpu/elementwise.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

template <class T, class To>
void intrinsics(std::span<const T> x, std::span<To> out, const Context& context) {
  map_elements(x.data(), out, IntrinsicConvert<To>{}, stream_of(context));
}

template <class T, class To>
void simd(std::span<const T> x, std::span<To> out, const Context& context) {
  if constexpr (kFtz == Ftz::on && widens_bf16_to_f64({dtype_of<T>(), dtype_of<To>()})) {
    map_elements(x.data(), out, FormulaConvert<To>{}, stream_of(context));
  } else {
    intrinsics(x, out, context);
  }
}

const Variant<Convert> intrinsics_registration{
    on_gpu({.name = "cuda_intrinsics",
            .source = "cuda",
            .caveat = "With FTZ on, it flushes bf16's subnormals on their way from f32 to f64.",
            .caveat_applies = widens_bf16_to_f64,
            .caveat_ftz = Ftz::on}),
    [](auto... args) { intrinsics(args...); }};

const Variants<Convert, WideConvert> simd_registration{on_gpu({.name = "simd"}),
                                                       [](auto... args) { simd(args...); }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
