// Our formulas on Highway's vectors. Included once per target, which the toggle allows.
#if defined(ULPGATE_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGATE_LANES_INL
#undef ULPGATE_LANES_INL
#else
#define ULPGATE_LANES_INL
#endif

#include <hwy/highway.h>

#include "impl_common/functions/coefficients.h"
#include "impl_common/functions/family.h"
#include "impl_cpu/functions/steps-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Lanes = hn::Vec<hn::ScalableTag<T>>;

HWY_INLINE auto in_each_lane(auto value) {
  return hn::Set(hn::ScalableTag<decltype(value)>(), value);
}
HWY_INLINE auto bits_of(auto x) {
  return hn::BitCast(hn::RebindToUnsigned<hn::DFromV<decltype(x)>>(), x);
}
HWY_INLINE auto with_bits(auto bits) {
  return hn::BitCast(hn::RebindToFloat<hn::DFromV<decltype(bits)>>(), bits);
}
template <int kCount>
HWY_INLINE auto shift_left(auto bits) {
  return hn::ShiftLeft<kCount>(bits);
}
template <int kCount>
HWY_INLINE auto shift_right(auto bits) {
  return hn::ShiftRight<kCount>(bits);
}

inline constexpr bool kFuses = HWY_ARCH_X86 != 0 ? HWY_TARGET <= HWY_AVX2 : HWY_TARGET < HWY_EMU128;
HWY_INLINE auto mul_add(auto a, auto b, auto c) { return hn::MulAdd(a, b, c); }
HWY_INLINE auto neg_mul_add(auto a, auto b, auto c) { return hn::NegMulAdd(a, b, c); }
HWY_INLINE auto magnitude(auto x) { return hn::Abs(x); }
HWY_INLINE auto with_sign_of(auto x, auto size) { return hn::CopySignToAbs(size, x); }

HWY_INLINE auto choose(auto mask, auto yes, auto no) { return hn::IfThenElse(mask, yes, no); }
HWY_INLINE auto only_if(auto mask, auto x) { return hn::IfThenElseZero(mask, x); }
HWY_INLINE auto unless(auto mask, auto x) { return hn::IfThenZeroElse(mask, x); }
HWY_INLINE auto nan_if(auto mask, auto x) {
  return hn::Or(x, hn::VecFromMask(hn::DFromV<decltype(x)>(), mask));
}

// Both keep a NaN in x, as x86's instructions do with their second operand.
inline constexpr bool kKeepsNan = (HWY_ARCH_X86 != 0) && HWY_TARGET < HWY_EMU128;
HWY_INLINE auto at_most(auto limit, auto x) {
  return kKeepsNan ? hn::Min(limit, x) : choose(x > limit, limit, x);
}
HWY_INLINE auto at_least(auto limit, auto x) {
  return kKeepsNan ? hn::Max(limit, x) : choose(x < limit, limit, x);
}

#include "impl_common/functions/formulas-inl.h"

}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
