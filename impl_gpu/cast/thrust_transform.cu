// thrust::transform, with the same formula as the tuned cast.
#include <thrust/transform.h>

#include "impl_gpu/conversions.cuh"
#include "impl_gpu/thrust_system.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

template <class T, class To>
void thrust_transform(std::span<const T> x, std::span<To> out, const Context& context) {
  with_thrust(context, [&](auto policy) {
    thrust::transform(policy, x.data(), x.data() + x.size(), out.data(),
                      with_copied_operands(MendedCast<To>{}));
  });
}

const Variant<Cast> registration{on_thrust({.name = "thrust_transform"}),
                                 [](auto... args) { thrust_transform(args...); }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
