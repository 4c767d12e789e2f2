#pragma once

#include <cub/device/stable_sort.h>

#include "impl_common/float_bits.h"

CUB_NAMESPACE_BEGIN

enum Category : std::uint8_t { UNSIGNED_INTEGER };

// Unsigned integers are their own keys. Floats go by sign and magnitude, with the zeros tied.
template <class Key>
struct NumericTraits {
  using UnsignedBits = BitsOf<Key>;

  static UnsignedBits TwiddleIn(UnsignedBits bits) {
    constexpr UnsignedBits kSign = kSignBit<UnsignedBits>;
    if (std::is_unsigned_v<Key>) return bits;
    return static_cast<UnsignedBits>(bits <= kSign ? bits | kSign : ~bits);
  }
};

template <bool kDescending, class Key>
cudaError_t radix_sort(void* storage, std::size_t& bytes, const Key* from, Key* to,
                       const std::uint32_t* values_from, std::uint32_t* values_to, std::int64_t n,
                       int begin_bit, int end_bit, cudaStream_t stream) {
  using Traits = NumericTraits<Key>;
  using Bits = typename Traits::UnsignedBits;
  if constexpr (requires { Traits::MAX_KEY; }) {
    static_assert(Traits::TwiddleIn(Traits::LOWEST_KEY) == 0);
    static_assert(Traits::TwiddleIn(Traits::MAX_KEY) == mask_if<Bits>(true));
  }
  if (overlap(from, to, n) || overlap(values_from, values_to, n) || begin_bit != 0 ||
      end_bit != 8 * sizeof(Key)) {
    return cudaErrorInvalidValue;
  }
  const auto less = [](Bits a, Bits b) {
    return Traits::TwiddleIn(kDescending ? b : a) < Traits::TwiddleIn(kDescending ? a : b);
  };
  return stable_sort(storage, bytes, reinterpret_cast<const Bits*>(from),
                     reinterpret_cast<Bits*>(to), values_from, values_to, n, less, stream);
}

struct DeviceRadixSort {
  template <class Key, class... Rest>
  static cudaError_t SortKeys(void* storage, std::size_t& bytes, const Key* from, Key* to,
                              Rest... rest) {
    return radix_sort<false>(storage, bytes, from, to, nullptr, nullptr, rest...);
  }
  template <class Key, class... Rest>
  static cudaError_t SortKeysDescending(void* storage, std::size_t& bytes, const Key* from, Key* to,
                                        Rest... rest) {
    return radix_sort<true>(storage, bytes, from, to, nullptr, nullptr, rest...);
  }
  template <class... Rest>
  static cudaError_t SortPairs(void* storage, std::size_t& bytes, Rest... rest) {
    return radix_sort<false>(storage, bytes, rest...);
  }
  template <class... Rest>
  static cudaError_t SortPairsDescending(void* storage, std::size_t& bytes, Rest... rest) {
    return radix_sort<true>(storage, bytes, rest...);
  }
};

CUB_NAMESPACE_END
