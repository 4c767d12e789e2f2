#pragma once

#include "impl_common/functions/family.h"
#include "impl_gpu/conversions.cuh"
#include "impl_gpu/elementwise.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

// `Way<Float>` has the formulas. The 16-bit types compute in f32.
template <template <class> class Way, class Op>
struct Function {
  template <class T, class... More>
  __device__ T operator()(T x, More... more) const {
    return round_to<T>(Way<ComputeOf<T>>::of(Op{}, to_compute(x), more...));
  }
};

template <template <class> class Way, class Op>
struct Evaluate {
  template <class T>
  void operator()(std::span<const T> x, std::span<T> out, const Context& context) const {
    map_elements(x.data(), out, Function<Way, Op>{}, stream_of(context));
  }
  template <class T>
  void operator()(std::span<const T> x, std::span<const T> y, std::span<T> out,
                  const Context& context) const {
    map_pairs(x.data(), y.data(), out, Function<Way, Op>{}, stream_of(context));
  }
};

// Of every function and type.
template <template <class> class Way>
auto register_functions(const auto& options_of) {
  const auto one = [&]<class Op>(Op op) {
    return Variant<Op>{on_gpu(options_of(op)), Evaluate<Way, Op>{}};
  };
  return std::pair(for_each_function(one), one(WideLogaddexp{}));
}

}  // namespace ulpgate::gpu::ULPGATE_BUILD
