// CUDA's conversions, as they are and mended, with 128-bit loads and stores.
#include "impl_gpu/convert/functors.cuh"
#include "impl_gpu/elementwise.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

// Between bf16 and f64 they pass through f32, which -ftz=true flushes. From sm_90 on there is an
// instruction for the way down.
constexpr bool intrinsics_flush(Types types) {
  const bool from_f64 = types.dtype == Dtype::f64 || types.dtype == Dtype::c128;
  return widens_bf16_to_f64(types) ||
         (from_f64 && types.to == Dtype::bf16 && std::min({__CUDA_ARCH_LIST__}) < 900);
}

template <class T, class To>
void intrinsics(std::span<const T> x, std::span<To> out, const Context& context) {
  map_vectors(x.data(), out, IntrinsicConvert<To>{}, stream_of(context));
}

template <class T, class To>
void simd(std::span<const T> x, std::span<To> out, const Context& context) {
  if constexpr (intrinsics_flush({dtype_of<T>(), dtype_of<To>()})) {
    map_vectors(x.data(), out, FormulaConvert<To>{}, stream_of(context));
  } else {
    intrinsics(x, out, context);
  }
}

const Variant<Convert> intrinsics_registration{
    on_gpu({.name = "cuda_intrinsics",
            .source = "cuda",
            .caveat = "With FTZ on, it flushes bf16's subnormals on their way through f32.",
            .caveat_applies = intrinsics_flush,
            .caveat_ftz = Ftz::on}),
    [](auto... args) { intrinsics(args...); }};

const Variant<Convert> simd_registration{on_gpu({.name = "simd"}),
                                         [](auto... args) { simd(args...); }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
