// thrust::sort on raw floats. It works in place, so the input is copied first.
#include <thrust/copy.h>
#include <thrust/functional.h>
#include <thrust/sort.h>

#include "impl_gpu/conversions.cuh"
#include "impl_gpu/thrust_system.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

template <class Policy, class Key>
void sort_in_place(const Policy& policy, Key* keys, std::size_t n, Direction direction) {
  // Thrust uses radix sort only with its own comparators.
  if (direction == Direction::asc) {
    thrust::sort(policy, keys, keys + n, thrust::less<Key>());
  } else {
    thrust::sort(policy, keys, keys + n, thrust::greater<Key>());
  }
}

template <class T>
void thrust_sort(std::span<const T> x, std::span<T> out, Ordering ordering,
                 const Context& context) {
  const auto* from = reinterpret_cast<const NativeOf<T>*>(x.data());
  auto* keys = reinterpret_cast<NativeOf<T>*>(out.data());
  with_thrust(context, [&](auto policy) {
    thrust::copy(policy, from, from + x.size(), keys);
    sort_in_place(policy, keys, x.size(), ordering.direction);
  });
}

std::size_t pool_bytes(const Shape& shape) {
  const auto direction = static_cast<Direction>(shape.parameter("direction").value_or(0));
  return with_float_type(shape.types.dtype, [&](auto value) {
    return thrust_scratch_bytes([&](auto policy) {
      sort_in_place(policy, &untouched<NativeOf<decltype(value)>>, shape.n, direction);
    });
  });
}

const Variant<Sort> sort_registration{
    on_thrust({.name = "thrust_sort",
               .scratch_bytes = pool_bytes,
               .caveat = "It ties the zeros and misplaces NaNs, which is neither order."}),
    [](auto... args) { thrust_sort(args...); }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
