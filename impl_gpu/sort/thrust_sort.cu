// thrust::sort on raw floats. It works in place, so the input is copied first.
#include <thrust/copy.h>
#include <thrust/functional.h>
#include <thrust/sort.h>

#include "impl_gpu/conversions.cuh"
#include "impl_gpu/thrust_system.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

template <class T>
void thrust_sort(std::span<const T> x, std::span<T> out, Ordering ordering,
                 const Context& context) {
  using Key = NativeOf<T>;
  const auto* from = reinterpret_cast<const Key*>(x.data());
  auto* keys = reinterpret_cast<Key*>(out.data());
  with_thrust(context, [&](auto policy) {
    thrust::copy(policy, from, from + x.size(), keys);
    // Thrust uses radix sort only with its own comparators.
    if (ordering.direction == Direction::asc) {
      thrust::sort(policy, keys, keys + x.size(), thrust::less<Key>());
    } else {
      thrust::sort(policy, keys, keys + x.size(), thrust::greater<Key>());
    }
  });
}

// Thrust cannot be asked. It takes a second array of keys and, for each tile of at least 1,024 of
// them, 256 counters of 4 bytes. The constant covers its histograms.
std::size_t pool_bytes(const Shape& shape) {
  return padded(shape.n * (size_of(shape.types.dtype) + 1)) + (std::size_t{1} << 18);
}

const Variant<Sort> sort_registration{
    on_thrust({.name = "thrust_sort",
               .scratch_bytes = pool_bytes,
               .caveat = "It ties the zeros and misplaces NaNs, which is neither order."}),
    [](auto... args) { thrust_sort(args...); }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
