// The bit layout of the four float types.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "impl_common/portable.h"
#include "ulpgate/types.h"

namespace ulpgate {

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 2, std::uint16_t,
                                  std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

// The type that arithmetic on T is done in.
template <class T>
using ComputeOf = std::conditional_t<std::is_same_v<T, double>, double, float>;

template <class Bits>
inline constexpr Bits kSignBit = Bits{1} << (8 * sizeof(Bits) - 1);

template <class T>
inline constexpr BitsOf<T> kInfinityBits = 0;
template <>
inline constexpr std::uint16_t kInfinityBits<f16> = 0x7c00;
template <>
inline constexpr std::uint16_t kInfinityBits<bf16> = 0x7f80;
template <>
inline constexpr std::uint32_t kInfinityBits<float> = 0x7f80'0000;
template <>
inline constexpr std::uint64_t kInfinityBits<double> = 0x7ff0'0000'0000'0000;

template <class T>
inline constexpr int kFractionBits = std::countr_zero(kInfinityBits<T>);

template <class T>
inline constexpr int kBias = (1 << (8 * sizeof(T) - kFractionBits<T> - 2)) - 1;

// The bits of 2^exponent, which may be the infinity just past T's normal values.
template <class T>
ULPGATE_HOST_DEVICE constexpr BitsOf<T> power_bits(int exponent) {
  return static_cast<BitsOf<T>>(static_cast<BitsOf<T>>(exponent + kBias<T>) << kFractionBits<T>);
}

// From sm_100 on, nvcc would turn work on a float's sign bit into `abs` or `neg`, which need not
// keep a NaN's bits. It cannot see through the empty assembly.
template <class T>
ULPGATE_HOST_DEVICE BitsOf<T> kept_as_bits(BitsOf<T> bits) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) asm("" : "+r"(bits));
  if constexpr (std::is_same_v<T, double>) asm("" : "+l"(bits));
#endif
  return bits;
}

template <class T>
ULPGATE_HOST_DEVICE BitsOf<T> to_bits(T x) {
  return kept_as_bits<T>(bit_cast<BitsOf<T>>(x));
}

template <class T>
ULPGATE_HOST_DEVICE constexpr BitsOf<T> magnitude_bits(T x) {
  return to_bits(x) & (kSignBit<BitsOf<T>> - 1);
}

template <class T>
ULPGATE_HOST_DEVICE constexpr T flip_sign(T x) {
  return bit_cast<T>(kept_as_bits<T>(static_cast<BitsOf<T>>(to_bits(x) ^ kSignBit<BitsOf<T>>)));
}

// All ones or all zeros. Compilers may turn `?:` into a branch, but leave masks alone.
template <class Bits>
ULPGATE_HOST_DEVICE constexpr Bits mask_if(bool condition) {
  return static_cast<Bits>(Bits{0} - static_cast<Bits>(condition));
}

template <class Bits>
ULPGATE_HOST_DEVICE constexpr Bits blend(bool condition, Bits if_true, Bits if_false) {
  return static_cast<Bits>(if_false ^ ((if_true ^ if_false) & mask_if<Bits>(condition)));
}

}  // namespace ulpgate
