// CUB's radix sort on raw floats.
#include "impl_gpu/conversions.cuh"
#include "impl_gpu/sort/keys.cuh"
#include "impl_gpu/sort/radix_calls.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

template <class T>
void radix_float_sort(std::span<const T> x, std::span<T> out, Ordering ordering,
                      const Context& context) {
  radix_sort_as<NativeOf<T>>(x, out, ordering.direction, context);
}

template <class T>
void radix_float_argsort(std::span<const T> x, std::span<std::uint32_t> out, Ordering ordering,
                         const Context& context) {
  using Key = NativeOf<T>;
  cudaStream_t stream = stream_of(context);
  Scratch scratch(context);
  const auto* keys = reinterpret_cast<const Key*>(x.data());
  Key* sorted = scratch.take<Key>(x.size()).data();
  const std::span<std::uint32_t> indices = scratch.take<std::uint32_t>(x.size());

  tabulate(indices, OwnIndex{}, stream);
  if (ordering.direction == Direction::asc) {
    run_cub(scratch,
            RadixSortPairs<Key>{x.size(), keys, sorted, indices.data(), out.data(), stream});
  } else {
    run_cub(scratch, RadixSortPairs<Key, Direction::desc>{x.size(), keys, sorted, indices.data(),
                                                          out.data(), stream});
  }
}

std::size_t radix_float_sort_bytes(const Shape& shape) {
  return with_float_type(shape.types.dtype, [&](auto value) {
    return radix_sort_as_bytes<NativeOf<decltype(value)>>(shape.n);
  });
}

std::size_t radix_float_argsort_bytes(const Shape& shape) {
  return key_bytes(shape) + index_bytes(shape) +
         with_float_type(shape.types.dtype, [&](auto value) {
           using Key = NativeOf<decltype(value)>;
           return std::max(temporary_bytes(RadixSortPairs<Key>{shape.n}),
                           temporary_bytes(RadixSortPairs<Key, Direction::desc>{shape.n}));
         });
}

constexpr Options radix_float_options(std::size_t (*scratch_bytes)(const Shape&)) {
  return on_gpu({.name = "cub_radix_float",
                 .source = "cub",
                 .scratch_bytes = scratch_bytes,
                 .caveat = "It ties the zeros but orders NaNs by sign, which is neither order."});
}

const Variant<Sort> radix_float_sort_variant{radix_float_options(radix_float_sort_bytes),
                                             [](auto... args) { radix_float_sort(args...); }};

const Variant<Argsort> radix_float_argsort_variant{
    radix_float_options(radix_float_argsort_bytes),
    [](auto... args) { radix_float_argsort(args...); }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
