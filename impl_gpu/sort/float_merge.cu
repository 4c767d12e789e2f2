// CUB's merge sort, comparing with float instructions and with the usual care for NaN.
#include "impl_common/compare.h"
#include "impl_gpu/conversions.cuh"
#include "impl_gpu/sort/keys.cuh"
#include "impl_gpu/sort/merge_calls.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

struct FloatBefore {
  Direction direction;

  template <class T>
  __device__ bool operator()(T a, T b) const {
    const bool ascending = direction == Direction::asc;
    return numeric_less(to_compute(ascending ? a : b), to_compute(ascending ? b : a));
  }
};

template <class T>
void float_merge_sort(std::span<const T> x, std::span<T> out, Ordering ordering,
                      const Context& context) {
  run_cub(Scratch(context),
          MergeSortKeys<T, FloatBefore>{
              x.size(), x.data(), out.data(), {ordering.direction}, stream_of(context)});
}

template <class T>
void float_merge_argsort(std::span<const T> x, std::span<std::uint32_t> out, Ordering ordering,
                         const Context& context) {
  cudaStream_t stream = stream_of(context);
  Scratch scratch(context);
  T* values = scratch.take<T>(x.size()).data();

  check(cudaMemcpyAsync(values, x.data(), x.size_bytes(), cudaMemcpyDeviceToDevice, stream),
        "copying the input");
  tabulate(out, OwnIndex{}, stream);
  run_cub(scratch, MergeSortPairs<T, FloatBefore>{
                       x.size(), values, out.data(), {ordering.direction}, stream});
}

std::size_t float_merge_sort_bytes(const Shape& shape) {
  return with_float_type(shape.types.dtype, [&](auto value) {
    return temporary_bytes(MergeSortKeys<decltype(value), FloatBefore>{shape.n});
  });
}

std::size_t float_merge_argsort_bytes(const Shape& shape) {
  return key_bytes(shape) + with_float_type(shape.types.dtype, [&](auto value) {
           return temporary_bytes(MergeSortPairs<decltype(value), FloatBefore>{shape.n});
         });
}

// A GPU flushes only f32, which bf16 is compared as. The subnormals of f16 are normal there.
bool is_flushed(Types types) { return types.dtype == Dtype::f32 || types.dtype == Dtype::bf16; }

constexpr Options float_merge_options(std::size_t (*scratch_bytes)(const Shape&)) {
  return on_gpu({.name = "float_merge",
                 .source = "cub",
                 .order = Order::numeric,
                 .scratch_bytes = scratch_bytes,
                 .caveat = "With FTZ on, it ties subnormals with zero.",
                 .caveat_applies = is_flushed,
                 .caveat_ftz = Ftz::on});
}

const Variant<Sort> float_merge_sort_variant{float_merge_options(float_merge_sort_bytes),
                                             [](auto... args) { float_merge_sort(args...); }};

const Variant<Argsort> float_merge_argsort_variant{
    float_merge_options(float_merge_argsort_bytes),
    [](auto... args) { float_merge_argsort(args...); }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
