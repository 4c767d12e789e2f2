// CUB's radix sort on transformed keys, with a pass before it to make them and one after to undo
// it.
#include "impl_gpu/sort/keys.cuh"
#include "impl_gpu/sort/radix_calls.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

template <class T>
void radix_sort(std::span<const T> x, std::span<T> out, Ordering ordering, const Context& context) {
  using Key = BitsOf<T>;
  cudaStream_t stream = stream_of(context);
  Scratch scratch(context);
  const std::span<Key> keys = scratch.take<Key>(x.size());
  const std::span<Key> sorted = keys_in(out);

  map_elements(bits_of(x), keys, Encode<Key>{key_codec<T>(ordering)}, stream);
  run_cub(scratch, RadixSortKeys<Key>{x.size(), keys.data(), sorted.data(), stream});
  map_elements(sorted.data(), sorted, Decode<Key>{key_codec<T>(ordering)}, stream);
}

template <class T>
void radix_argsort(std::span<const T> x, std::span<std::uint32_t> out, Ordering ordering,
                   const Context& context) {
  using Key = BitsOf<T>;
  cudaStream_t stream = stream_of(context);
  Scratch scratch(context);
  const std::span<Key> keys = scratch.take<Key>(x.size());
  const std::span<Key> sorted = scratch.take<Key>(x.size());
  const std::span<std::uint32_t> indices = scratch.take<std::uint32_t>(x.size());

  map_elements(bits_of(x), keys, EncodeWithTies<Key>{key_codec<T>(ordering)}, stream);
  tabulate(indices, OwnIndex{}, stream);
  run_cub(scratch, RadixSortPairs<Key>{x.size(), keys.data(), sorted.data(), indices.data(),
                                       out.data(), stream});
}

std::size_t radix_sort_bytes(const Shape& shape) {
  return key_bytes(shape) + with_float_type(shape.types.dtype, [&](auto value) {
           return temporary_bytes(RadixSortKeys<BitsOf<decltype(value)>>{shape.n});
         });
}

std::size_t radix_argsort_bytes(const Shape& shape) {
  return 2 * key_bytes(shape) + index_bytes(shape) +
         with_float_type(shape.types.dtype, [&](auto value) {
           return temporary_bytes(RadixSortPairs<BitsOf<decltype(value)>>{shape.n});
         });
}

const Variant<Sort> radix_sort_variant{
    in_both_modes({.name = "radix", .source = "cub", .scratch_bytes = radix_sort_bytes}),
    [](auto... args) { radix_sort(args...); }};

const Variant<Argsort> radix_argsort_variant{
    in_both_modes({.name = "radix", .source = "cub", .scratch_bytes = radix_argsort_bytes}),
    [](auto... args) { radix_argsort(args...); }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
