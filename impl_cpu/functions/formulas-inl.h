// Each function on a vector of float or double. Included once per target, which the toggle allows.
#if defined(ULPGATE_FORMULAS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGATE_FORMULAS_INL
#undef ULPGATE_FORMULAS_INL
#else
#define ULPGATE_FORMULAS_INL
#endif

#include <hwy/highway.h>

#include <bit>
#include <limits>
#include <numbers>

#include "impl_cpu/functions/coefficients.h"
#include "ulpgate/functions.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class Float>
class Formulas {
  using D = hn::ScalableTag<Float>;
  using V = hn::Vec<D>;
  using Word = hwy::MakeUnsigned<Float>;
  using Words = hn::RebindToUnsigned<D>;
  using Limits = std::numeric_limits<Float>;
  using Fits = Coefficients<Float>;

 public:
  // 2^n comes as two factors, so that a result can be subnormal, or just short of overflowing.
  static HWY_INLINE V of(Exp /*op*/, V x) {
    constexpr Float kLowest = -(kBias + kFractionBits + 2) * kLn2;
    const auto [whole, rest] = reduce<2 * kBias>(at_most((kBias + 2) * kLn2, x));
    const auto half = hn::ShiftLeft<kFractionBits>(hn::ShiftRight<1>(bits_of(whole)));
    const auto other_half = hn::Sub(hn::ShiftLeft<kFractionBits>(bits_of(whole)), half);
    const V value = hn::Mul(hn::Mul(exp_near_zero(rest), with_bits(half)), with_bits(other_half));
    // Not by clamping x, since an underflow is slow, and masked input is full of -inf.
    return hn::IfThenZeroElse(hn::Lt(x, all(kLowest)), value);
  }

  static HWY_INLINE V of(Log /*op*/, V x) {
    const V shift = hn::IfThenElseZero(hn::Lt(x, all(Limits::min())), all(kFractionBits));
    const auto scale = hn::IfThenElse(hn::Lt(x, all(Limits::min())), all(kWhole), all(1));
    const V value = log_of_normal(hn::Mul(x, scale), shift);
    // NaN for a negative number, and what is not finite as it is.
    const V special = hn::Or(x, hn::VecFromMask(D(), hn::Lt(x, all(0))));
    const auto is_finite = hn::And(hn::Gt(x, all(0)), hn::Lt(x, all(Limits::infinity())));
    return hn::IfThenElse(hn::Eq(x, all(0)), all(-Limits::infinity()),
                          hn::IfThenElse(is_finite, value, special));
  }

  // (e^2a - 1) / (e^2a + 1), which does not cancel near zero.
  static HWY_INLINE V of(Tanh /*op*/, V x) {
    const V size = at_most((kFractionBits + 4) * kLn2 / 2, hn::Abs(x));
    const auto [whole, rest] = reduce<kBias>(hn::Add(size, size));
    const V scale = power_of_two(whole);
    const V less_one = hn::MulAdd(expm1_near_zero(rest), scale, hn::Sub(scale, all(1)));
    return hn::CopySignToAbs(hn::Div(less_one, hn::Add(less_one, all(2))), x);
  }

  // The greatest argument gives the scale an infinite exponent, and so the result 0.
  static HWY_INLINE V of(Sigmoid /*op*/, V x) {
    const V clamped = at_most((kBias + 1) * kLn2, at_least(-kSaturated * kLn2, hn::Neg(x)));
    const auto [whole, rest] = reduce<kBias>(clamped);
    return hn::Div(all(1), hn::MulAdd(exp_near_zero(rest), power_of_two(whole), all(1)));
  }

  static HWY_INLINE V of(Silu /*op*/, V x) { return gated(x, hn::Mul(x, all(-kLog2e))); }

  static HWY_INLINE V of(GeluTanh /*op*/, V x) {
    constexpr double kScale =
        -2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi * std::numbers::log2e;
    const V factor = hn::MulAdd(hn::Mul(x, all(static_cast<Float>(kScale * 0.044715))), x,
                                all(static_cast<Float>(kScale)));
    return gated(x, hn::Mul(x, factor));
  }

  // The logarithm of the normal distribution's tail is smooth, and needs no division.
  static HWY_INLINE V of(Gelu /*op*/, V x) {
    const V exponent = polynomial(Fits::kGelu, hn::Min(hn::Abs(x), all(Fits::kGeluReach)));
    const V whole = hn::Add(exponent, all(kRounder<kBias>));
    const V tail = hn::Mul(exp2_of_rest(exponent, whole), power_of_two(whole));
    const V share = hn::IfThenElse(hn::Gt(x, all(0)), hn::Sub(all(1), tail), tail);
    return hn::Mul(hn::IfThenZeroElse(hn::Lt(x, all(-Fits::kGeluReach)), x), share);
  }

  // Shorter ways to the same bits, for a vector of which every lane is usual.
  static HWY_INLINE auto is_usual(Exp /*op*/, V x) {
    return hn::Lt(hn::Abs(x), all((kBias - 2) * kLn2));
  }
  static HWY_INLINE V of_usual(Exp /*op*/, V x) {
    const auto [whole, rest] = reduce<0>(x);
    return with_bits(hn::Add(bits_of(exp_near_zero(rest)), bits_of(power_of_two(whole))));
  }

  static HWY_INLINE auto is_usual(Log /*op*/, V x) {
    return hn::And(hn::Ge(x, all(Limits::min())), hn::Le(x, all(Limits::max())));
  }
  static HWY_INLINE V of_usual(Log /*op*/, V x) { return log_of_normal(x, all(0)); }

 private:
  static constexpr int kFractionBits = Limits::digits - 1;
  static constexpr int kBias = Limits::max_exponent - 1;
  static constexpr Float kLn2 = std::numbers::ln2_v<Float>;
  static constexpr Float kLog2e = std::numbers::log2e_v<Float>;
  static constexpr Float kWhole = Word{1} << kFractionBits;
  // 2 to minus this is lost beside 1, and is far from subnormal.
  static constexpr Float kSaturated = 64;
  // Adding this rounds to a whole number, and leaves that plus the offset in the low bits.
  template <int kOffset>
  static constexpr Float kRounder = kWhole + kWhole / 2 + kOffset;

  struct Reduced {
    V whole;
    V rest;
  };

  static HWY_INLINE V all(Float value) { return hn::Set(D(), value); }
  static HWY_INLINE auto bits_of(V x) { return hn::BitCast(Words(), x); }
  static HWY_INLINE V with_bits(hn::Vec<Words> bits) { return hn::BitCast(D(), bits); }
  static HWY_INLINE V power_of_two(V whole) {
    return with_bits(hn::ShiftLeft<kFractionBits>(bits_of(whole)));
  }

  // Both keep a NaN, as x86's instructions do with their second operand.
  static constexpr bool kKeepsNan = (HWY_ARCH_X86 != 0) && HWY_TARGET < HWY_EMU128;
  static HWY_INLINE V at_most(Float limit, V x) {
    return kKeepsNan ? hn::Min(all(limit), x)
                     : hn::IfThenElse(hn::Gt(x, all(limit)), all(limit), x);
  }
  static HWY_INLINE V at_least(Float limit, V x) {
    return kKeepsNan ? hn::Max(all(limit), x)
                     : hn::IfThenElse(hn::Lt(x, all(limit)), all(limit), x);
  }

  template <std::size_t kCount>
  static HWY_INLINE V polynomial(const std::array<Float, kCount>& coefficients, V x) {
    V sum = all(coefficients.back());
#pragma GCC unroll 32
    for (std::size_t i = kCount - 1; i > 0; --i) sum = hn::MulAdd(sum, x, all(coefficients[i - 1]));
    return sum;
  }

  // x = n log 2 + rest. The first part of log 2 is short enough that n times it is exact, fused or
  // not.
  template <int kOffset>
  static HWY_INLINE Reduced reduce(V x) {
    constexpr bool kIsWide = std::is_same_v<Float, double>;
    // NOLINTNEXTLINE(modernize-use-std-numbers)
    constexpr auto kLn2High = static_cast<Float>(kIsWide ? 0x1.62e42feep-1 : 0x1.62e4p-1);
    constexpr auto kLn2Low = static_cast<Float>(kIsWide ? 0x1.a39ef35793c76p-33 : 0x1.7f7d1cp-20);
    const V whole = hn::MulAdd(x, all(kLog2e), all(kRounder<kOffset>));
    const V n = hn::Sub(whole, all(kRounder<kOffset>));
    return {whole, hn::NegMulAdd(n, all(kLn2Low), hn::NegMulAdd(n, all(kLn2High), x))};
  }

  // Neither squares its argument, which would underflow for a tiny one.
  static HWY_INLINE V exp_near_zero(V rest) {
    return hn::MulAdd(hn::MulAdd(polynomial(Fits::kExp, rest), rest, all(1)), rest, all(1));
  }
  static HWY_INLINE V expm1_near_zero(V rest) {
    return hn::MulAdd(hn::Mul(polynomial(Fits::kExp, rest), rest), rest, rest);
  }

  static HWY_INLINE V exp2_of_rest(V exponent, V whole) {
    const V rest = hn::Sub(exponent, hn::Sub(whole, all(kRounder<kBias>)));
    return hn::MulAdd(polynomial(Fits::kExp2, rest), rest, all(1));
  }

  // Of a positive normal number over 2^shift.
  static HWY_INLINE V log_of_normal(V x, V shift) {
    constexpr auto kLeast = std::bit_cast<Word>(std::numbers::sqrt2_v<Float> / 2);
    const auto moved =
        hn::Add(bits_of(x), hn::Set(Words(), std::bit_cast<Word>(Float{1}) - kLeast));
    const V field = hn::Or(with_bits(hn::ShiftRight<kFractionBits>(moved)), all(kWhole));
    const V exponent = hn::Sub(field, hn::Add(shift, all(kWhole + kBias)));
    const auto fraction = hn::And(moved, hn::Set(Words(), (Word{1} << kFractionBits) - 1));
    const V f = hn::Sub(with_bits(hn::Add(fraction, hn::Set(Words(), kLeast))), all(1));
    if constexpr (std::is_same_v<Float, float>) {
      return hn::MulAdd(exponent, all(kLn2),
                        hn::MulAdd(hn::Mul(f, f), polynomial(Fits::kLog, f), f));
    } else {
      const V s = hn::Div(f, hn::Add(f, all(2)));
      const V z = hn::Mul(s, s);
      const V lost = hn::NegMulAdd(z, polynomial(Fits::kLog, z), f);
      return hn::MulAdd(exponent, all(kLn2), hn::NegMulAdd(s, lost, f));
    }
  }

  // x / (1 + 2^exponent). An activation's unit is taken at x, so the exponent's rounding is no
  // harm.
  static HWY_INLINE V gated(V x, V exponent) {
    const V clamped = at_most(kBias + 1, at_least(-kSaturated, exponent));
    const V whole = hn::Add(clamped, all(kRounder<kBias>));
    const V divisor = hn::MulAdd(exp2_of_rest(clamped, whole), power_of_two(whole), all(1));
    return hn::Div(hn::Max(x, all(Limits::lowest())), divisor);
  }
};

}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
