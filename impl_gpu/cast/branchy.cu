// One test and one branch for each special case.
#include "impl_common/casts.h"
#include "impl_gpu/conversions.cuh"
#include "impl_gpu/elementwise.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

// A test for NaN alone would become a predicate; with three arms, the branches stay.
template <class To>
struct BranchyCast {
  template <class T>
  __device__ To operator()(T value) const {
    using Float = ComputeOf<T>;
    const Float x = to_compute(value);
    if (portable::isnan(x)) return 0;
    if (x >= kPastMax<To, Float>) return portable::numeric_limits<To>::max();
    if (x <= kLowest<To, Float>) return portable::numeric_limits<To>::min();
    return hardware_cast<To>(x);
  }
};

template <class T, class To>
void branchy(std::span<const T> x, std::span<To> out, const Context& context) {
  map_elements(x.data(), out, BranchyCast<To>{}, stream_of(context));
}

const Variant<Cast> branchy_registration{on_gpu({.name = "branchy"}),
                                         [](auto... args) { branchy(args...); }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
