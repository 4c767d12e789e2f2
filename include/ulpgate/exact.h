// The signatures of `minimum`, `maximum` and `quantize`, and of the pairs of types that Cast and
// Convert do not have:
//
//   void to_fp8(std::span<const float> x, std::span<e4m3> out, Overflow overflow, const Context&);
//   const Variant<ConvertToSmall> registration{{.name = "mine"}, to_fp8};
#pragma once

#include "ulpgate/variant.h"

namespace ulpgate {

// What becomes of a value that rounds past a small float's greatest.
enum class Overflow : std::uint8_t {
  saturate,   // that greatest value
  nonfinite,  // NaN in e4m3, and infinity in e5m2
};

// How `quantize` chooses a block's scale.
enum class ScaleRule : std::uint8_t {
  floor,  // from the greatest magnitude's exponent alone, so that it may clip
  ceil,   // the least that clips nothing
};

// The elements that share a scale.
inline constexpr std::size_t kScaledBlock = 32;

// Two codes, the first in the low half.
struct e2m1x2 {
  std::uint8_t bits;
};

// A byte of the codes that `quantize` writes.
template <class To>
using Packed = std::conditional_t<std::same_as<To, e2m1>, e2m1x2, To>;

namespace detail {

using ToSmallForms =
    TypeList<Form<float, e4m3>, Form<float, e5m2>, Form<float, e2m1>, Form<bf16, e4m3>,
             Form<bf16, e5m2>, Form<bf16, e2m1>, Form<f16, e4m3>, Form<f16, e5m2>, Form<f16, e2m1>>;

struct OneToOne {
  template <class T, class To>
  static auto arguments(const Call& call) {
    return Convert::arguments<T, To>(call);
  }
  template <bool kFits>
  static void require() {
    static_assert(kFits,
                  "expected (span<const T> x, span<To> out, const Context&), with a T and a To "
                  "that this signature has");
  }
};

}  // namespace detail

struct FurtherCast : detail::OneToOne {
  static constexpr std::string_view name = Cast::name;
  using Forms =
      detail::FloatsTo<std::int8_t, std::int16_t, std::uint16_t, std::uint32_t, std::uint64_t>;
};

// Neither type is narrower than 32 bits.
struct WideConvert : detail::OneToOne {
  static constexpr std::string_view name = Convert::name;
  template <class... T>
  using AndToBoth = detail::TypeList<detail::Form<float, double>, detail::Form<double, float>,
                                     detail::Form<T, float>..., detail::Form<T, double>...>;
  using Forms = AndToBoth<std::int32_t, std::int64_t, std::uint32_t, std::uint64_t>;
};

struct ConvertFromSmall : detail::OneToOne {
  static constexpr std::string_view name = Convert::name;
  template <class... T>
  using From = detail::TypeList<detail::Form<T, float>..., detail::Form<T, bf16>...,
                                detail::Form<T, f16>...>;
  using Forms = From<e4m3, e5m2, e2m1, e8m0>;
};

struct ConvertToSmall {
  static constexpr std::string_view name = Convert::name;
  using Forms = detail::ToSmallForms;

  template <class T, class To>
  static auto arguments(const detail::Call& call) {
    return std::tuple{call.input<T>(), call.output<To>(), call.choice<Overflow>(), call.context};
  }
  template <bool kFits>
  static void require() {
    static_assert(kFits,
                  "expected (span<const T> x, span<To> out, Overflow, const Context&), "
                  "with T float, bf16 or f16, and To e4m3, e5m2 or e2m1");
  }
};

struct Quantize {
  static constexpr std::string_view name = "quantize";
  using Forms = detail::ToSmallForms;

  template <class T, class To>
  static auto arguments(const detail::Call& call) {
    return std::tuple{call.input<T>(), call.output<Packed<To>>(), call.output<e8m0>(1),
                      call.choice<ScaleRule>(), call.context};
  }
  template <bool kFits>
  static void require() {
    static_assert(kFits,
                  "expected (span<const T> x, span<Codes> out, span<e8m0> scales, ScaleRule, "
                  "const Context&), with T float, bf16 or f16, and Codes e4m3, e5m2 or e2m1x2");
  }
};

struct Minimum : detail::Arithmetic {
  static constexpr std::string_view name = "minimum";
};
struct Maximum : detail::Arithmetic {
  static constexpr std::string_view name = "maximum";
};

}  // namespace ulpgate
