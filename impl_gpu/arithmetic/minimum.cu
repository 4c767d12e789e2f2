// `minimum` and `maximum` on bits, and by CUDA's fmin and fmax.
#include "impl_common/minimum.h"
#include "impl_gpu/conversions.cuh"
#include "impl_gpu/elementwise.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

template <class Op>
struct SelectExtreme {
  template <class T>
  __device__ T operator()(T x, T y) const {
    return select_extreme<Op>(x, y);
  }
};

template <class Op>
struct ByFmin {
  template <class T>
  __device__ T operator()(T x, T y) const {
    return round_to<T>(by_fmin<Op>(to_compute(x), to_compute(y)));
  }
};

template <class Op, template <class> class Formula>
Variant<Op> of_pairs(const Options& options) {
  return {on_gpu(options), [](auto x, auto y, auto out, const Context& context) {
            map_pairs(x.data(), y.data(), out, Formula<Op>{}, stream_of(context));
          }};
}

template <class Op>
std::array<Variant<Op>, 2> extremes() {
  return {of_pairs<Op, SelectExtreme>({.name = "simd"}),
          of_pairs<Op, ByFmin>({.name = kFminName<Op>, .source = "cuda", .caveat = kFminCaveat})};
}

[[maybe_unused]] const std::tuple extreme_registrations{extremes<Minimum>(), extremes<Maximum>()};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
