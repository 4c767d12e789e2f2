// CUB's radix sort with the key transform inside its own passes, where it does its own for floats.
#include "impl_common/sort_keys.h"
#include "impl_gpu/sort/radix_calls.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

// A float's bits, as a type that CUB can be taught to order.
template <class Bits, Order kOrder, Bits kInfinity>
struct FusedKey {  // NOLINT(misc-use-internal-linkage): CUB is specialised for it by name.
  Bits bits;
};

// The total order does not depend on where infinity is, so f16 and bf16 share its kernels.
template <class T>
using TotalKey = FusedKey<BitsOf<T>, Order::total, 0>;
template <class T>
using NumericKey = FusedKey<BitsOf<T>, Order::numeric, kInfinityBits<T>>;

}  // namespace ulpgate::gpu::ULPGATE_BUILD

CUB_NAMESPACE_BEGIN

// Not derived from CUB's traits for floats, which would tie the zeros.
template <class Bits, ::ulpgate::Order kOrder, Bits kInfinity>
struct NumericTraits<::ulpgate::gpu::ULPGATE_BUILD::FusedKey<Bits, kOrder, kInfinity>> {
  using UnsignedBits = Bits;

  __host__ __device__ static constexpr Bits TwiddleIn(Bits bits) {
    return ::ulpgate::KeyCodec<Bits>(kInfinity, {kOrder}).encode(bits);
  }
  __host__ __device__ static constexpr Bits TwiddleOut(Bits key) {
    return ::ulpgate::KeyCodec<Bits>(kInfinity, {kOrder}).decode(key);
  }

  // What a partial tile is padded with: the bits whose keys are the least and the greatest.
  static constexpr Bits LOWEST_KEY = TwiddleOut(0);
  static constexpr Bits MAX_KEY = TwiddleOut(::ulpgate::mask_if<Bits>(true));

  // CUB 2 asks for the first three, and CUB 3 for the last.
  static constexpr Category CATEGORY = UNSIGNED_INTEGER;
  static constexpr bool PRIMITIVE = false;
  static constexpr bool NULL_TYPE = false;
  static constexpr bool is_primitive = false;
};

CUB_NAMESPACE_END

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

template <class T>
void radix_fused(std::span<const T> x, std::span<T> out, Ordering ordering,
                 const Context& context) {
  if (ordering.order == Order::total) {
    radix_sort_as<TotalKey<T>>(x, out, ordering.direction, context);
  } else {
    radix_sort_as<NumericKey<T>>(x, out, ordering.direction, context);
  }
}

std::size_t fused_sort_bytes(const Shape& shape) {
  return with_float_type(shape.types.dtype, [&](auto value) {
    return std::max(radix_sort_as_bytes<TotalKey<decltype(value)>>(shape.n),
                    radix_sort_as_bytes<NumericKey<decltype(value)>>(shape.n));
  });
}

const Variant<Sort> registration{
    in_both_modes({.name = "radix_fused", .source = "cub", .scratch_bytes = fused_sort_bytes}),
    [](auto... args) { radix_fused(args...); }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
