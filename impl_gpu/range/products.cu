// The ranges that compute each element from its index.
#include "impl_gpu/conversions.cuh"
#include "impl_gpu/elementwise.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

// By intrinsics, since nvcc would fuse `start + i * step`.
struct MultiplyThenAdd {
  __device__ static float at(float i, float start, float step) {
    return __fadd_rn(start, __fmul_rn(i, step));
  }
  __device__ static double at(double i, double start, double step) {
    return __dadd_rn(start, __dmul_rn(i, step));
  }
};

struct FusedMultiplyAdd {
  __device__ static float at(float i, float start, float step) { return __fmaf_rn(i, step, start); }
  __device__ static double at(double i, double start, double step) {
    return __fma_rn(i, step, start);
  }
};

template <class T, class Compute, class Arithmetic>
struct RangeElement {
  Compute start;
  Compute step;

  __device__ T operator()(std::size_t i) const {
    return round_to<T>(Arithmetic::at(static_cast<Compute>(i), start, step));
  }
};

template <class Compute, class Arithmetic, class T>
void fill(std::span<T> out, Progression progression, const Context& context) {
  const RangeElement<T, Compute, Arithmetic> element{static_cast<Compute>(progression.start),
                                                     static_cast<Compute>(progression.step)};
  tabulate(out, element, stream_of(context));
}

template <class T>
void multiply(std::span<T> out, Progression progression, const Context& context) {
  fill<ComputeOf<T>, MultiplyThenAdd>(out, progression, context);
}

template <class T>
void fused(std::span<T> out, Progression progression, const Context& context) {
  fill<ComputeOf<T>, FusedMultiplyAdd>(out, progression, context);
}

template <class T>
void widened(std::span<T> out, Progression progression, const Context& context) {
  fill<double, MultiplyThenAdd>(out, progression, context);
}

const Variant<Range> multiply_registration{on_gpu({.name = "multiply"}),
                                           [](auto... args) { multiply(args...); }};
const Variant<Range> fma_registration{on_gpu({.name = "fma"}),
                                      [](auto... args) { fused(args...); }};
const Variant<Range> widened_registration{on_gpu({.name = "widened"}),
                                          [](auto... args) { widened(args...); }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
