// The element types and orders that kernels work on.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace ulpgate {

// Bits only, so that a reference cannot share rounding code with a kernel.
struct f16 {
  std::uint16_t bits;
};
struct bf16 {
  std::uint16_t bits;
};

// The small floats, each in a byte of its own. An e2m1 is the low four bits, and the rest are 0.
struct e4m3 {
  std::uint8_t bits;
};
struct e5m2 {
  std::uint8_t bits;
};
struct e2m1 {
  std::uint8_t bits;
};
struct e8m0 {
  std::uint8_t bits;
};

// Laid out as std::complex is, which device code cannot use.
struct c64 {
  float real;
  float imag;
};
struct c128 {
  double real;
  double imag;
};

enum class Dtype : std::uint8_t {
  f16,
  bf16,
  f32,
  f64,
  i32,
  i64,
  u8,
  u32,
  u64,
  c64,
  c128,
  i8,
  i16,
  u16,
  e4m3,
  e5m2,
  e2m1,
  e8m0
};

template <class T>
constexpr Dtype dtype_of() {
  if constexpr (std::same_as<T, f16>) {
    return Dtype::f16;
  } else if constexpr (std::same_as<T, bf16>) {
    return Dtype::bf16;
  } else if constexpr (std::same_as<T, float>) {
    return Dtype::f32;
  } else if constexpr (std::same_as<T, double>) {
    return Dtype::f64;
  } else if constexpr (std::same_as<T, std::int32_t>) {
    return Dtype::i32;
  } else if constexpr (std::same_as<T, std::int64_t>) {
    return Dtype::i64;
  } else if constexpr (std::same_as<T, std::uint8_t>) {
    return Dtype::u8;
  } else if constexpr (std::same_as<T, std::uint32_t>) {
    return Dtype::u32;
  } else if constexpr (std::same_as<T, std::uint64_t>) {
    return Dtype::u64;
  } else if constexpr (std::same_as<T, c64>) {
    return Dtype::c64;
  } else if constexpr (std::same_as<T, std::int8_t>) {
    return Dtype::i8;
  } else if constexpr (std::same_as<T, std::int16_t>) {
    return Dtype::i16;
  } else if constexpr (std::same_as<T, std::uint16_t>) {
    return Dtype::u16;
  } else if constexpr (std::same_as<T, e4m3>) {
    return Dtype::e4m3;
  } else if constexpr (std::same_as<T, e5m2>) {
    return Dtype::e5m2;
  } else if constexpr (std::same_as<T, e2m1>) {
    return Dtype::e2m1;
  } else if constexpr (std::same_as<T, e8m0>) {
    return Dtype::e8m0;
  } else {
    static_assert(std::same_as<T, c128>, "not an element type of ulpgate");
    return Dtype::c128;
  }
}

constexpr std::size_t size_of(Dtype dtype) {
  switch (dtype) {
    case Dtype::e4m3:
    case Dtype::e5m2:
    case Dtype::e2m1:
    case Dtype::e8m0:
    case Dtype::i8:
    case Dtype::u8: return 1;
    case Dtype::i16:
    case Dtype::u16:
    case Dtype::f16:
    case Dtype::bf16: return 2;
    case Dtype::f32:
    case Dtype::i32:
    case Dtype::u32: return 4;
    case Dtype::f64:
    case Dtype::i64:
    case Dtype::u64:
    case Dtype::c64: return 8;
    case Dtype::c128: return 16;
  }
  return 0;
}

// The `dtype` and `to` axes. Only an operation with a choice of result type has `to`.
struct Types {
  Dtype dtype = Dtype::f32;
  std::optional<Dtype> to{};

  bool operator==(const Types&) const = default;
};

enum class Order : std::uint8_t {
  total,    // -NaN < -inf < -0 < +0 < +inf < +NaN
  numeric,  // the zeros tie; all NaNs tie, above +inf
  ieee,     // for comparisons: the zeros are equal, and NaN is unordered
};

enum class Direction : std::uint8_t { asc, desc };

}  // namespace ulpgate
