// The tuned cast. Highway includes this file once per target, and then calls the best copy.
#include "impl_common/casts.h"
#include "impl_common/rounding.h"
#include "impl_common/variants.h"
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
HWY_INLINE auto truncate_to_i32([[maybe_unused]] D floats, hn::Vec<D> x) {
  const hn::Rebind<std::int32_t, D> ints;
  if constexpr (std::is_same_v<hn::TFromD<D>, float>) {
#if HWY_TARGET == HWY_AVX2
    // The instruction gives the lowest integer for too much. This mends it in fewer steps.
    const auto too_big = hn::VecFromMask(floats, hn::Ge(x, hn::Set(floats, 0x1p31F)));
    return hn::Xor(hn::Vec<decltype(ints)>{_mm256_cvttps_epi32(x.raw)}, hn::BitCast(ints, too_big));
#else
    return hn::ConvertTo(ints, x);
#endif
  } else if constexpr (HWY_TARGET == HWY_EMU128) {
    // Highway 1.0.3 gives the lowest integer for anything below the next one.
    return hn::DemoteTo(ints, hn::Trunc(x));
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

// Narrowing an i32 saturates too.
template <class D, class To>
requires(sizeof(To) < 4) HWY_INLINE void cast_and_store(D floats, hn::Vec<D> x, To* to) {
  const hn::Rebind<To, D> narrow;
  const auto truncated = truncate_to_i32(floats, hn::IfThenElseZero(hn::Eq(x, x), x));
  hn::StoreU(hn::DemoteTo(narrow, truncated), narrow, to);
}

// Taking 2^31 from a value brings it into i32's range, and flips only its top bit.
template <class D>
HWY_INLINE void cast_and_store(D floats, hn::Vec<D> x, std::uint32_t* to) {
  const hn::Rebind<std::uint32_t, D> words;
  const auto half = hn::Set(floats, 0x1p31);
  const auto top_bit = hn::Set(words, kSignBit<std::uint32_t>);
  const auto positive = hn::IfThenElseZero(hn::Gt(x, hn::Zero(floats)), x);
  if constexpr (std::is_same_v<hn::TFromD<D>, double>) {
    const auto low = truncate_to_i32(floats, hn::Sub(hn::Trunc(positive), half));
    hn::StoreU(hn::Xor(hn::BitCast(words, low), top_bit), words, to);
  } else {
    // Of floats, the difference is exact only for the high ones.
    const auto is_high = hn::Ge(x, half);
    const auto low = truncate_to_i32(floats, hn::Sub(positive, hn::IfThenElseZero(is_high, half)));
    hn::StoreU(hn::Or(hn::BitCast(words, low),
                      hn::IfThenElseZero(hn::RebindMask(words, is_high), top_bit)),
               words, to);
  }
}

// AVX2 cannot convert to 64 bits, but adding a large constant leaves a number's digits in the low
// bits of the sum. One sum gives the high half, and another what remains.
template <class D, class To>
requires(sizeof(To) == 8) HWY_INLINE void cast_and_store(D doubles, hn::Vec<D> x, To* to) {
  const hn::Rebind<To, D> ints;
  constexpr double kForLow = 0x1.8p52;
  // Less the high half of kForLow's own bits, so that they cancel when the two are added.
  constexpr double kForHigh = 0x1.8p84 - static_cast<double>(std::bit_cast<std::uint64_t>(kForLow));
  const auto number = hn::IfThenElseZero(hn::Eq(x, x), x);
  const auto whole = hn::Trunc(hn::Max(number, hn::Set(doubles, kLowest<To, double>)));
  const auto high = hn::Add(whole, hn::Set(doubles, kForHigh));
  const auto low = hn::Add(whole, hn::Sub(hn::Set(doubles, kForHigh + kForLow), high));
  const auto joined = hn::Add(hn::ShiftLeft<32>(hn::BitCast(ints, high)), hn::BitCast(ints, low));
  const auto too_big = hn::RebindMask(ints, hn::Ge(x, hn::Set(doubles, kPastMax<To, double>)));
  hn::StoreU(hn::IfThenElse(too_big, hn::Set(ints, std::numeric_limits<To>::max()), joined), ints,
             to);
}

#if HWY_TARGET == HWY_AVX2

// From floats, twice as many at once: the nearest multiple of 2^32 and what remains each fit the
// instruction. It gives 0x80000000 for a remainder of 2^31, which is that as a low half.
HWY_INLINE void cast_and_store(hn::Full256<float> floats, hn::Vec256<float> x, std::int64_t* to) {
  const hn::Full256<std::int32_t> ints;
  const auto mask_of = [&](auto condition) HWY_ATTR {
    return hn::BitCast(ints, hn::VecFromMask(floats, condition));
  };
  // Not NaN, nor so small that scaling it would take the slow path of a subnormal.
  const auto counts = hn::Ge(hn::Abs(x), hn::Set(floats, 1));
  const auto number = hn::Max(hn::IfThenElseZero(counts, x), hn::Set(floats, -0x1p63F));
  const hn::Vec256<std::int32_t> multiple{
      _mm256_cvtps_epi32(hn::Mul(number, hn::Set(floats, 0x1p-32F)).raw)};
  const auto rest =
      hn::NegMulAdd(hn::ConvertTo(floats, multiple), hn::Set(floats, 0x1p32F), number);
  const auto too_big = mask_of(hn::Ge(x, hn::Set(floats, 0x1p63F)));
  const auto high = hn::Xor(hn::Add(multiple, mask_of(hn::Le(rest, hn::Set(floats, -1)))), too_big);
  const auto low = hn::Or(hn::Vec256<std::int32_t>{_mm256_cvttps_epi32(rest.raw)}, too_big);
  hn::StoreInterleaved2(low, high, ints, reinterpret_cast<std::int32_t*>(to));
}

#endif

template <class T, class To, Weight kWeight>
void cast_part(const Part& part) {
  constexpr bool kByDoubles = sizeof(To) == 8 && (HWY_TARGET != HWY_AVX2 || std::is_unsigned_v<To>);
  const hn::ScalableTag<std::conditional_t<kByDoubles, double, ComputeOf<T>>> tag;
  map_steps<T, To, kWeight>(part, hn::Lanes(tag), [tag](const T* x, To* to) HWY_ATTR {
    cast_and_store(tag, load(tag, x), to);
  });
}

#else

template <class T, class To, Weight kWeight>
void cast_part(const Part& part) {
  map_steps<T, To, kWeight>(part, 1,
                            [](const T* x, To* to) { *to = branchless_cast<To>(widen(*x)); });
}

#endif

void cast_any(const Part& part) {
  with_form<Cast>(part.types, [&]<class T, class To>() { cast_part<T, To, Weight::light>(part); });
  with_form<FurtherCast>(part.types,
                         [&]<class T, class To>() { cast_part<T, To, Weight::heavy>(part); });
}

}  // namespace
}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::cpu {

HWY_EXPORT(cast_any);

namespace {

const Variants<Cast, FurtherCast> registration{{.name = "simd", .threaded = true},
                                               InParts{[](const Part& part) {
                                                 HWY_DYNAMIC_DISPATCH(cast_any)
                                                 (part);
                                               }}};

}  // namespace
}  // namespace ulpgate::cpu
#endif
