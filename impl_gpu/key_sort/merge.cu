// CUB's merge sort, comparing transformed keys as integers.
#include "impl_gpu/sort/keys.cuh"
#include "impl_gpu/sort/merge_calls.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

struct KeyLess {
  template <class Key>
  __device__ bool operator()(Key a, Key b) const {
    return a < b;
  }
};

template <class T>
void merge_sort(std::span<const T> x, std::span<T> out, Ordering ordering, const Context& context) {
  using Key = BitsOf<T>;
  cudaStream_t stream = stream_of(context);
  Scratch scratch(context);
  const std::span<Key> keys = scratch.take<Key>(x.size());
  const std::span<Key> sorted = keys_in(out);

  map_elements(bits_of(x), keys, Encode<Key>{key_codec<T>(ordering)}, stream);
  run_cub(scratch, MergeSortKeys<Key, KeyLess>{x.size(), keys.data(), sorted.data(), {}, stream});
  map_elements(sorted.data(), sorted, Decode<Key>{key_codec<T>(ordering)}, stream);
}

template <class T>
void merge_argsort(std::span<const T> x, std::span<std::uint32_t> out, Ordering ordering,
                   const Context& context) {
  using Key = BitsOf<T>;
  cudaStream_t stream = stream_of(context);
  Scratch scratch(context);
  const std::span<Key> keys = scratch.take<Key>(x.size());

  map_elements(bits_of(x), keys, EncodeWithTies<Key>{key_codec<T>(ordering)}, stream);
  tabulate(out, OwnIndex{}, stream);
  run_cub(scratch, MergeSortPairs<Key, KeyLess>{x.size(), keys.data(), out.data(), {}, stream});
}

template <template <class, class> class CubCall>
std::size_t keys_and_storage(const Shape& shape) {
  return key_bytes(shape) + with_float_type(shape.types.dtype, [&](auto value) {
           return temporary_bytes(CubCall<BitsOf<decltype(value)>, KeyLess>{shape.n});
         });
}

const Variant<Sort> merge_sort_variant{
    in_both_modes(
        {.name = "merge", .source = "cub", .scratch_bytes = keys_and_storage<MergeSortKeys>}),
    [](auto... args) { merge_sort(args...); }};

const Variant<Argsort> merge_argsort_variant{
    in_both_modes(
        {.name = "merge", .source = "cub", .scratch_bytes = keys_and_storage<MergeSortPairs>}),
    [](auto... args) { merge_argsort(args...); }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
