// The tuned arithmetic.
#include "impl_gpu/arithmetic/functors.cuh"
#include "impl_gpu/elementwise.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

template <class Op>
Variant<Op> simd() {
  return {on_gpu({.name = "simd"}), [](auto x, auto y, auto out, const Context& context) {
            map_pairs(x.data(), y.data(), out, Arithmetic<Op>{}, stream_of(context));
          }};
}

const std::tuple registrations{simd<Add>(), simd<Sub>(), simd<Mul>(), simd<Div>(),
                               simd<Logaddexp>()};

const Variant<Neg> neg{on_gpu({.name = "simd"}), [](auto x, auto out, const Context& context) {
                         map_elements(x.data(), out, FlipSign{}, stream_of(context));
                       }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
