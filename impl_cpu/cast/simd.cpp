// The tuned cast. Highway includes this file once per target, and then calls the best copy.
#include "impl_common/casts.h"
#include "impl_common/rounding.h"
#include "impl_cpu/parts.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl_cpu/cast/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "impl_cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace {

#if HWY_TARGET != HWY_SCALAR

// Highway's conversions to i32 saturate; only NaN is left to the caller.
template <class D>
HWY_INLINE auto truncate_to_i32(D /*floats*/, hn::Vec<D> x) {
  const hn::Rebind<std::int32_t, D> ints;
  if constexpr (std::is_same_v<hn::TFromD<D>, float>) {
    return hn::ConvertTo(ints, x);
  } else {
    return hn::DemoteTo(ints, x);
  }
}

template <class D>
HWY_INLINE void cast_and_store(D floats, hn::Vec<D> x, std::int32_t* to) {
  const auto truncated = truncate_to_i32(floats, hn::IfThenElseZero(hn::Eq(x, x), x));
  hn::StoreU(truncated, hn::Rebind<std::int32_t, D>(), to);
}

template <class D>
HWY_INLINE void cast_and_store(D floats, hn::Vec<D> x, std::uint8_t* to) {
  const hn::Rebind<std::uint8_t, D> bytes;
  const auto positive = hn::IfThenElseZero(hn::Gt(x, hn::Zero(floats)), x);
  const auto truncated = truncate_to_i32(floats, hn::Min(positive, hn::Set(floats, 255)));
  hn::StoreU(hn::DemoteTo(bytes, truncated), bytes, to);
}

// AVX2 cannot convert to i64, and shifting the mantissa into place beats Highway's emulation.
template <class D>
HWY_INLINE void cast_and_store(D doubles, hn::Vec<D> x, std::int64_t* to) {
  const hn::RebindToUnsigned<D> words;
  const hn::RebindToSigned<D> ints;
  const auto bits = hn::BitCast(words, x);
  const auto mantissa = hn::Or(hn::ShiftLeft<11>(bits), hn::Set(words, kSignBit<std::uint64_t>));
  const auto shift =
      hn::And(hn::Sub(hn::Set(words, 1023 + 63), hn::ShiftRight<52>(bits)), hn::Set(words, 63));
  const auto sign = hn::BroadcastSignBit(hn::BitCast(ints, x));
  const auto truncated = hn::Sub(hn::Xor(hn::BitCast(ints, hn::Shr(mantissa, shift)), sign), sign);
  const auto saturated = hn::Xor(hn::Set(ints, std::numeric_limits<std::int64_t>::max()), sign);
  const auto too_big = hn::RebindMask(ints, hn::Ge(hn::Abs(x), hn::Set(doubles, 0x1p63)));
  // NaN fails this comparison too.
  const auto at_least_one = hn::RebindMask(ints, hn::Ge(hn::Abs(x), hn::Set(doubles, 1)));
  hn::StoreU(hn::IfThenElseZero(at_least_one, hn::IfThenElse(too_big, saturated, truncated)), ints,
             to);
}

template <class T, class To>
void cast_part(const Part& part) {
  const hn::ScalableTag<std::conditional_t<sizeof(To) == 8, double, ComputeOf<T>>> tag;
  map_steps<T, To>(part, hn::Lanes(tag),
                   [tag](const T* x, To* to) HWY_ATTR { cast_and_store(tag, load(tag, x), to); });
}

#else

template <class T, class To>
void cast_part(const Part& part) {
  map_steps<T, To>(part, 1, [](const T* x, To* to) { *to = branchless_cast<To>(widen(*x)); });
}

#endif

void cast_any(const Part& part) {
  with_form<Cast>(part.types, [&]<class T, class To>() { cast_part<T, To>(part); });
}

}  // namespace
}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::cpu {

HWY_EXPORT(cast_any);

namespace {

const Variant<Cast> registration{{.name = "simd", .threaded = true}, InParts{[](const Part& part) {
                                   HWY_DYNAMIC_DISPATCH(cast_any)(part);
                                 }}};

}  // namespace
}  // namespace ulpgate::cpu
#endif
