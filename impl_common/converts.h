// Ways to convert one value to or from a 16-bit float.
#pragma once

#include <concepts>

#include "impl_common/rounding.h"

namespace ulpgate {

template <class T>
concept Complex = std::same_as<T, c64> || std::same_as<T, c128>;

template <class T>
concept Float16 = std::same_as<T, f16> || std::same_as<T, bf16>;

// The sources that hold more than f32 does.
template <class T>
concept WiderThanF32 = std::same_as<T, double> || std::same_as<T, c128> || std::integral<T>;

template <class T>
ULPGATE_HOST_DEVICE constexpr auto real_part(T x) {
  if constexpr (Complex<T>) {
    return x.real;
  } else {
    return x;
  }
}

template <class T>
using RealOf = decltype(real_part(T{}));

// Clears `count` low bits, and sets the next if any was set. That is rounding to odd, in two's
// complement too, and a later rounding to at least two bits fewer is then the only one.
template <class Bits>
ULPGATE_HOST_DEVICE constexpr Bits fold_low_bits(Bits bits, int count) {
  const Bits low = (Bits{1} << count) - 1;
  return (bits | ((bits & low) + low)) & ~low;
}

// A float or a double that rounds to 16 bits as `x` does.
template <class By, class T>
ULPGATE_HOST_DEVICE constexpr auto faithful_float(T x) {
  if constexpr (std::same_as<T, std::int64_t>) {
    const auto bits = static_cast<std::uint64_t>(x);
    const bool is_long = (bits + (std::uint64_t{1} << 53)) >> 54 != 0;
    return static_cast<double>(static_cast<T>(By::choose(is_long, fold_low_bits(bits, 11), bits)));
  } else if constexpr (std::same_as<T, std::int32_t>) {
    const auto bits = static_cast<std::uint32_t>(x);
    const bool is_long = (bits + (1U << 24)) >> 25 != 0;
    return static_cast<float>(static_cast<T>(By::choose(is_long, fold_low_bits(bits, 8), bits)));
  } else if constexpr (Float16<T>) {
    return widen_16<float, By>(x);
  } else {
    return real_part(x);
  }
}

// The contract's conversion.
template <class To, class By = ByMasks, class T>
ULPGATE_HOST_DEVICE constexpr To convert(T x) {
  if constexpr (Float16<To>) {
    return round_to_16<To, By>(faithful_float<By>(x));
  } else if constexpr (Complex<To>) {
    return {widen_16<RealOf<To>, By>(x), 0};
  } else {
    return widen_16<To, By>(x);
  }
}

// The shortcuts found in real code, with the sentences that go with them.

ULPGATE_HOST_DEVICE constexpr bf16 truncate_to_bf16(float x) {
  return {static_cast<std::uint16_t>(bit_cast<std::uint32_t>(x) >> 16)};
}
inline constexpr const char* kTruncateCaveat =
    "It drops the low half without rounding, and turns a NaN with a low payload into infinity.";

ULPGATE_HOST_DEVICE constexpr bf16 round_to_bf16_unchecked(float x) {
  return {static_cast<std::uint16_t>(round_off(bit_cast<std::uint32_t>(x), 16))};
}
inline constexpr const char* kNoNanCheckCaveat =
    "It rounds some NaNs to infinity and others to zero.";

inline constexpr const char* kViaF32Caveat =
    "It rounds twice, and with FTZ on it flushes what is subnormal in f32.";

// Every integer that is finite in f16 is exact in f32.
constexpr bool f32_loses_something(Types types) {
  const bool from_integer = types.dtype == Dtype::i32 || types.dtype == Dtype::i64;
  const bool from_f64 = types.dtype == Dtype::f64 || types.dtype == Dtype::c128;
  return from_f64 || (from_integer && types.to == Dtype::bf16);
}

// Which takes f32's subnormals to f64, if it goes through f32.
constexpr bool widens_bf16_to_f64(Types types) {
  return types.dtype == Dtype::bf16 && (types.to == Dtype::f64 || types.to == Dtype::c128);
}

}  // namespace ulpgate
