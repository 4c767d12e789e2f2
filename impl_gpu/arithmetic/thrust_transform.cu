// thrust::transform, with the same formulas as the tuned arithmetic.
#include <thrust/transform.h>

#include "impl_gpu/arithmetic/functors.cuh"
#include "impl_gpu/thrust_system.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

template <class Op, class T>
void transform_pairs(std::span<const T> x, std::span<const T> y, std::span<T> out,
                     const Context& context) {
  with_thrust(context, [&](auto policy) {
    thrust::transform(policy, x.data(), x.data() + x.size(), y.data(), out.data(),
                      with_copied_operands(Arithmetic<Op>{}));
  });
}

template <class T>
void negate(std::span<const T> x, std::span<T> out, const Context& context) {
  with_thrust(context, [&](auto policy) {
    thrust::transform(policy, x.data(), x.data() + x.size(), out.data(),
                      with_copied_operands(FlipSign{}));
  });
}

template <class Op>
Variant<Op> variant() {
  return {on_thrust({.name = "thrust_transform"}),
          [](auto... args) { transform_pairs<Op>(args...); }};
}

const std::tuple registrations{variant<Add>(), variant<Sub>(), variant<Mul>(), variant<Div>(),
                               variant<Logaddexp>()};

const Variant<Neg> neg{on_thrust({.name = "thrust_transform"}),
                       [](auto... args) { negate(args...); }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
