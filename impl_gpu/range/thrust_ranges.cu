// thrust::sequence, and a prefix sum of the step. Both work in the compute type, and round as they
// store.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>

#include "impl_gpu/conversions.cuh"
#include "impl_gpu/thrust_system.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

template <class T>
struct RoundTo {
  __host__ __device__ T operator()(ComputeOf<T> value) const { return round_to<T>(value); }
};

template <class T>
auto rounding_into(std::span<T> out) {
  if constexpr (std::is_floating_point_v<T>) {
    return out.data();
  } else {
    return thrust::make_transform_output_iterator(out.data(), RoundTo<T>{});
  }
}

template <class T>
void thrust_sequence(std::span<T> out, Progression progression, const Context& context) {
  with_thrust(context, [&](auto policy) {
    thrust::sequence(policy, rounding_into(out), rounding_into(out) + std::ssize(out),
                     static_cast<ComputeOf<T>>(progression.start),
                     static_cast<ComputeOf<T>>(progression.step));
  });
}

template <class Compute>
struct StartThenSteps {
  Compute start;
  Compute step;

  __host__ __device__ Compute operator()(std::int64_t i) const { return i == 0 ? start : step; }
};

template <class Policy, class T>
void scan_by(const Policy& policy, std::span<T> out, Progression progression) {
  using Compute = ComputeOf<T>;
  const auto terms = thrust::make_transform_iterator(
      thrust::make_counting_iterator(std::int64_t{0}),
      StartThenSteps<Compute>{static_cast<Compute>(progression.start),
                              static_cast<Compute>(progression.step)});
  thrust::inclusive_scan(policy, terms, terms + std::ssize(out), rounding_into(out));
}

template <class T>
void scan(std::span<T> out, Progression progression, const Context& context) {
  with_thrust(context, [&](auto policy) { scan_by(policy, out, progression); });
}

std::size_t tile_states(const Shape& shape) {
  return with_float_type(shape.types.dtype, [&](auto value) {
    return thrust_scratch_bytes(
        [&](auto policy) { scan_by(policy, std::span(&untouched<decltype(value)>, shape.n), {}); });
  });
}

const Variant<Range> sequence_registration{on_thrust({.name = "thrust_sequence"}),
                                           [](auto... args) { thrust_sequence(args...); }};

const Variant<Range> scan_registration{
    on_thrust({.name = "scan",
               .scratch_bytes = tile_states,
               .caveat = "Its rounding errors add up, in an order that may differ between calls."}),
    [](auto... args) { scan(args...); }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
