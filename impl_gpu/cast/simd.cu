// The tuned cast: the hardware conversion, mended.
#include "impl_common/variants.h"
#include "impl_gpu/conversions.cuh"
#include "impl_gpu/elementwise.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

template <class T, class To>
void simd(std::span<const T> x, std::span<To> out, const Context& context) {
  map_elements(x.data(), out, MendedCast<To>{}, stream_of(context));
}

const Variants<Cast, FurtherCast> simd_registration{on_gpu({.name = "simd"}),
                                                    [](auto... args) { simd(args...); }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
