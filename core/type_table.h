// All that the harness knows of each element type.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "ulpgate/types.h"

namespace ulpgate {

enum class NumberKind : std::uint8_t { real, complex, signed_integer, unsigned_integer };

enum class NanCodes : std::uint8_t { above_infinity, all_ones, none };

struct FloatLayout {
  int exponent_bits = 0;
  int fraction_bits = 0;
  bool has_infinities = true;
  NanCodes nans = NanCodes::above_infinity;
  bool has_sign = true;
};

inline constexpr FloatLayout kE4m3Layout{4, 3, false, NanCodes::all_ones};
inline constexpr FloatLayout kE2m1Layout{2, 1, false, NanCodes::none};
inline constexpr FloatLayout kE8m0Layout{8, 0, false, NanCodes::all_ones, false};

struct TypeInfo {
  Dtype dtype;
  std::string_view name;
  // NumPy's name first.
  std::array<std::string_view, 3> aliases;
  std::size_t bits;
  // As a .npy file spells it. A float that NumPy lacks is saved as bare bits.
  std::string_view npy;
  NumberKind kind;
  // Of a real type.
  FloatLayout layout{};
  // Of a complex type.
  std::optional<Dtype> part{};
};

// In the order of Dtype.
inline constexpr std::array<TypeInfo, 18> kTypeTable{{
    {Dtype::f16, "f16", {"float16", "fp16", "half"}, 16, "f2", NumberKind::real, {5, 10}},
    {Dtype::bf16, "bf16", {"bfloat16"}, 16, "u2", NumberKind::real, {8, 7}},
    {Dtype::f32, "f32", {"float32", "fp32", "single"}, 32, "f4", NumberKind::real, {8, 23}},
    {Dtype::f64, "f64", {"float64", "fp64", "double"}, 64, "f8", NumberKind::real, {11, 52}},
    {Dtype::i32, "i32", {"int32"}, 32, "i4", NumberKind::signed_integer},
    {Dtype::i64, "i64", {"int64"}, 64, "i8", NumberKind::signed_integer},
    {Dtype::u8, "u8", {"uint8"}, 8, "u1", NumberKind::unsigned_integer},
    {Dtype::u32, "u32", {"uint32"}, 32, "u4", NumberKind::unsigned_integer},
    {Dtype::u64, "u64", {"uint64"}, 64, "u8", NumberKind::unsigned_integer},
    {Dtype::c64, "c64", {"complex64"}, 64, "c8", NumberKind::complex, {}, Dtype::f32},
    {Dtype::c128, "c128", {"complex128"}, 128, "c16", NumberKind::complex, {}, Dtype::f64},
    {Dtype::i8, "i8", {"int8"}, 8, "i1", NumberKind::signed_integer},
    {Dtype::i16, "i16", {"int16"}, 16, "i2", NumberKind::signed_integer},
    {Dtype::u16, "u16", {"uint16"}, 16, "u2", NumberKind::unsigned_integer},
    {Dtype::e4m3, "e4m3", {"float8_e4m3fn", "e4m3fn"}, 8, "u1", NumberKind::real, kE4m3Layout},
    {Dtype::e5m2, "e5m2", {"float8_e5m2"}, 8, "u1", NumberKind::real, {5, 2}},
    {Dtype::e2m1, "e2m1", {"float4_e2m1fn", "fp4"}, 4, "u1", NumberKind::real, kE2m1Layout},
    {Dtype::e8m0, "e8m0", {"float8_e8m0fnu"}, 8, "u1", NumberKind::real, kE8m0Layout},
}};

constexpr const TypeInfo& info_of(Dtype dtype) {
  return kTypeTable.at(static_cast<std::size_t>(dtype));
}

constexpr bool is_float(Dtype dtype) { return info_of(dtype).kind == NumberKind::real; }
constexpr bool is_small_float(Dtype dtype) { return is_float(dtype) && size_of(dtype) == 1; }
constexpr bool is_complex(Dtype dtype) { return info_of(dtype).kind == NumberKind::complex; }

// A type that is not complex is its own only part.
constexpr Dtype part_of(Dtype dtype) { return info_of(dtype).part.value_or(dtype); }
constexpr std::size_t parts_in(Dtype dtype) { return is_complex(dtype) ? 2 : 1; }

}  // namespace ulpgate
