// The tuned arithmetic. Highway includes this file once per target, and then calls the best copy.
// The 16-bit types compute in f32, whose 24 bits are enough that rounding twice does no harm.
#include <numbers>

#include "impl_common/arithmetic.h"
#include "impl_cpu/parts.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl_cpu/arithmetic/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "impl_cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace {

#if HWY_TARGET != HWY_SCALAR

template <class D, class V>
HWY_INLINE V compute_lanes(Add /*op*/, D /*tag*/, V x, V y) {
  return hn::Add(x, y);
}
template <class D, class V>
HWY_INLINE V compute_lanes(Sub /*op*/, D /*tag*/, V x, V y) {
  return hn::Sub(x, y);
}
template <class D, class V>
HWY_INLINE V compute_lanes(Mul /*op*/, D /*tag*/, V x, V y) {
  return hn::Mul(x, y);
}
template <class D, class V>
HWY_INLINE V compute_lanes(Div /*op*/, D /*tag*/, V x, V y) {
  return hn::Div(x, y);
}

template <class D, class V, class... Lower>
HWY_INLINE V polynomial(D tag, V x, float highest, Lower... lower) {
  V sum = hn::Set(tag, highest);
  ((sum = hn::MulAdd(sum, x, hn::Set(tag, lower))), ...);
  return sum;
}

// max(x, y) + log(1 + 2^-t), with t = |x - y| / log 2. The polynomials are Chebyshev interpolants
// that err by 1.2e-7 and 5e-8, which leaves the sum within half of the contract's 2^-20.
template <class D, class V>
HWY_INLINE V compute_lanes(Logaddexp /*op*/, D tag, V x, V y) {
  const hn::RebindToSigned<D> ints;
  const V greater = hn::IfThenElse(hn::Or(hn::Gt(x, y), hn::IsNaN(x)), x, y);
  const V gap = hn::AbsDiff(x, y);
  // Past this nothing is added, and nothing is when the gap is NaN.
  const auto is_near = hn::Lt(gap, hn::Set(tag, 20));
  const V power =
      hn::Mul(hn::IfThenElseZero(is_near, gap), hn::Set(tag, -std::numbers::log2e_v<float>));
  // Adding this leaves the nearest integer in the low bits.
  const V rounder = hn::Set(tag, 0x1.8p23F);
  const V whole = hn::Add(power, rounder);
  const V exp2_of_rest =
      polynomial(tag, hn::Sub(power, hn::Sub(whole, rounder)), 0.00133908633F, 0.00967603177F,
                 0.0555035695F, 0.240221068F, std::numbers::ln2_v<float>, 1.00000012F);
  const V ratio = hn::BitCast(
      tag, hn::Add(hn::BitCast(ints, exp2_of_rest), hn::ShiftLeft<23>(hn::BitCast(ints, whole))));
  const V tail =
      polynomial(tag, ratio, -0.00600660499F, 0.0342646018F, -0.0922904164F, 0.164998129F,
                 -0.239433378F, 0.331446648F, -0.499825507F, 0.999993622F, 3.91090538e-08F);
  return hn::Add(greater, hn::IfThenElseZero(is_near, tail));
}

// Each 32-bit lane holds two bf16, which are computed apart and need no shuffle. Nor do they need
// a test for NaN: one that comes out of arithmetic on them has a clear low half.
template <class Op>
HWY_INLINE void compute_bf16(const bf16* x, const bf16* y, bf16* to) {
  const hn::ScalableTag<float> floats;
  const hn::ScalableTag<std::uint32_t> words;
  const hn::ScalableTag<std::uint16_t> halves;
  const auto left =
      hn::BitCast(words, hn::LoadU(halves, reinterpret_cast<const std::uint16_t*>(x)));
  const auto right =
      hn::BitCast(words, hn::LoadU(halves, reinterpret_cast<const std::uint16_t*>(y)));
  const auto high = hn::Set(words, 0xffff'0000);
  const auto even = compute_lanes(Op{}, floats, hn::BitCast(floats, hn::ShiftLeft<16>(left)),
                                  hn::BitCast(floats, hn::ShiftLeft<16>(right)));
  const auto odd = compute_lanes(Op{}, floats, hn::BitCast(floats, hn::And(left, high)),
                                 hn::BitCast(floats, hn::And(right, high)));
  const auto results = hn::Or(hn::And(round_high_halves(floats, odd), high),
                              hn::ShiftRight<16>(round_high_halves(floats, even)));
  hn::StoreU(hn::BitCast(halves, results), halves, reinterpret_cast<std::uint16_t*>(to));
}

template <class T, class Op>
void compute_part(Op /*op*/, const Part& part) {
  const hn::ScalableTag<ComputeOf<T>> tag;
  if constexpr (std::is_same_v<T, bf16>) {
    map_steps<T, T>(part, 2 * hn::Lanes(tag),
                    [](const T* x, const T* y, T* to) HWY_ATTR { compute_bf16<Op>(x, y, to); });
  } else {
    map_steps<T, T>(part, hn::Lanes(tag), [tag](const T* x, const T* y, T* to) HWY_ATTR {
      store(tag, compute_lanes(Op{}, tag, load(tag, x), load(tag, y)), to);
    });
  }
}

#else

template <class T, class Op>
void compute_part(Op /*op*/, const Part& part) {
  map_steps<T, T>(part, 1, [](const T* x, const T* y, T* to) {
    *to = narrow<T>(compute(Op{}, widen(*x), widen(*y)));
  });
}

#endif

template <class T>
void compute_part(Neg /*op*/, const Part& part) {
  using Bits = BitsOf<T>;
  const hn::ScalableTag<Bits> tag;
  map_steps<Bits, Bits>(part, hn::Lanes(tag), [tag](const Bits* x, Bits* to) HWY_ATTR {
    hn::StoreU(hn::Xor(hn::LoadU(tag, x), hn::Set(tag, kSignBit<Bits>)), tag, to);
  });
}

// select_extreme, on each lane.
template <class T, class Op>
requires std::same_as<Op, Minimum> || std::same_as<Op, Maximum>
void compute_part(Op /*op*/, const Part& part) {
  using Bits = std::make_signed_t<BitsOf<T>>;
  const hn::ScalableTag<Bits> tag;
  map_vectors<Bits, Bits>(part, [tag](const Bits* from_x, const Bits* from_y) HWY_ATTR {
    const auto x = hn::LoadU(tag, from_x);
    const auto y = hn::LoadU(tag, from_y);
    const auto y_is_less = hn::Xor(hn::Lt(y, x), hn::Lt(hn::And(x, y), hn::Zero(tag)));
    const auto chosen = std::same_as<Op, Minimum> ? hn::IfThenElse(y_is_less, y, x)
                                                  : hn::IfThenElse(y_is_less, x, y);
    const auto magnitude = hn::Set(tag, std::numeric_limits<Bits>::max());
    const auto is_nan = hn::Gt(hn::Max(hn::And(x, magnitude), hn::And(y, magnitude)),
                               hn::Set(tag, kInfinityBits<T>));
    return hn::Or(chosen, hn::VecFromMask(tag, is_nan));
  });
}

void compute_any(std::string_view name, const Part& part) {
  using Operations = detail::TypeList<Add, Sub, Mul, Div, Neg, Logaddexp, Minimum, Maximum>;
  with_operation(name, Operations{}, [&]<class Op>(Op op) {
    with_form<Op>(part.types, [&]<class T, class>() { compute_part<T>(op, part); });
  });
}

}  // namespace
}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::cpu {

HWY_EXPORT(compute_any);

namespace {

template <class Op>
Variant<Op> simd() {
  return {{.name = "simd", .threaded = true}, InParts{[](const Part& part) {
            HWY_DYNAMIC_DISPATCH(compute_any)
            (Op::name, part);
          }}};
}

const std::tuple registrations{simd<Add>(), simd<Sub>(),       simd<Mul>(),     simd<Div>(),
                               simd<Neg>(), simd<Logaddexp>(), simd<Minimum>(), simd<Maximum>()};

}  // namespace
}  // namespace ulpgate::cpu
#endif
