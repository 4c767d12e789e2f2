// The tuned conversion. Highway includes this file once per target, and then calls the best copy.
#include "impl_common/converts.h"
#include "impl_common/variants.h"
#include "impl_cpu/parts.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl_cpu/convert/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "impl_cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace {

#if HWY_TARGET != HWY_SCALAR

using Floats = hn::ScalableTag<float>;
using Doubles = hn::ScalableTag<double>;
// As many floats as there are doubles.
using HalfFloats = hn::Rebind<float, Doubles>;

// fold_low_bits, on each lane.
template <int kCount, class D>
HWY_INLINE hn::Vec<D> fold_lanes(D ints, hn::Vec<D> bits) {
  const auto low = hn::Set(ints, (1 << kCount) - 1);
  return hn::AndNot(low, hn::Or(bits, hn::Add(hn::And(bits, low), low)));
}

// Floats or doubles that round to a narrower type as the elements do.
template <class D, class T>
HWY_INLINE hn::Vec<D> load_faithfully(D tag, const T* from) {
  if constexpr (std::integral<T>) {
    constexpr int kPrecision = kFractionBits<hn::TFromD<D>> + 1;
    const hn::Rebind<T, D> ints;
    const auto x = hn::LoadU(ints, from);
    auto size = x;
    if constexpr (std::is_signed_v<T>) size = hn::Xor(x, hn::BroadcastSignBit(x));
    const auto is_long = hn::Gt(size, hn::Set(ints, (T{1} << kPrecision) - 1));
    return hn::ConvertTo(
        tag, hn::IfThenElse(is_long, fold_lanes<8 * sizeof(T) - kPrecision>(ints, x), x));
  } else {
    return load(tag, from);
  }
}

// Rounds to odd. Right for all that is not subnormal in f32.
HWY_INLINE auto to_faithful_floats(hn::Vec<Doubles> x) {
  const hn::RebindToSigned<Doubles> ints;
  constexpr int kExtra = kFractionBits<double> - kFractionBits<float>;
  return hn::DemoteTo(HalfFloats(),
                      hn::BitCast(Doubles(), fold_lanes<kExtra>(ints, hn::BitCast(ints, x))));
}

// No f32 on the way, since bf16's subnormals are f32's. The high half of a double has bits enough,
// once its last stands for all of the low half.
HWY_INLINE auto round_doubles_to_bf16(hn::Vec<Doubles> first, hn::Vec<Doubles> second) {
  const hn::RebindToUnsigned<Floats> words;
  const hn::RebindToSigned<Floats> ints;
  const auto set = [words](std::uint32_t value) HWY_ATTR { return hn::Set(words, value); };
  constexpr int kFraction = kFractionBits<double> - 32;
  constexpr std::uint32_t kLeastNormal = kBias<double> + 1 - kBias<bf16>;
  const auto high = hn::ConcatOdd(words, hn::BitCast(words, second), hn::BitCast(words, first));
  const auto low = hn::ConcatEven(words, hn::BitCast(words, second), hn::BitCast(words, first));
  const auto magnitude = hn::Or(hn::And(high, set(0x7fff'ffff)), hn::Min(low, set(1)));
  // Each binade below the normal ones drops one more bit.
  const auto exponent = hn::Min(hn::ShiftRight<kFraction>(magnitude), set(kLeastNormal));
  const auto rebased = hn::Sub(magnitude, hn::ShiftLeft<kFraction>(hn::Sub(exponent, set(1))));
  const auto dropped =
      hn::Min(hn::Sub(set(kLeastNormal + kFraction - kFractionBits<bf16>), exponent), set(31));
  const auto nearly_half = hn::Shr(set(0x7fff'ffff), hn::Sub(set(32), dropped));
  const auto is_odd = hn::And(hn::Shr(rebased, dropped), set(1));
  const auto rounded = hn::Shr(hn::Add(hn::Add(rebased, nearly_half), is_odd), dropped);
  const auto is_nan =
      hn::RebindMask(words, hn::Gt(hn::BitCast(ints, magnitude), hn::Set(ints, 0x7ff0'0000)));
  return hn::Or(
      hn::Or(hn::Min(rounded, set(kInfinityBits<bf16>)), hn::IfThenElseZero(is_nan, set(0x40))),
      hn::And(hn::ShiftRight<16>(high), set(0x8000)));
}

// widen_16, on each lane: the instruction would flush bf16's subnormals.
HWY_INLINE hn::Vec<Doubles> load_bf16_as_doubles(const bf16* from) {
  const Doubles doubles;
  const hn::RebindToUnsigned<Doubles> words;
  const auto high = hn::ShiftLeft<48>(hn::PromoteTo(words, load_bits(HalfFloats(), from)));
  const auto fields = hn::ShiftRight<3>(hn::AndNot(hn::Set(words, kSignBit<std::uint64_t>), high));
  const auto normal =
      hn::BitCast(doubles, hn::Add(fields, hn::Set(words, power_bits<double>(-127))));
  const auto finite = hn::Min(normal, hn::Sub(hn::Add(normal, normal), hn::Set(doubles, 0x1p-126)));
  const auto top = hn::IfThenElseZero(hn::Ge(normal, hn::Set(doubles, 0x1p128)),
                                      hn::BitCast(doubles, hn::Set(words, kInfinityBits<double>)));
  return hn::CopySignToAbs(hn::Or(finite, top), hn::BitCast(doubles, high));
}

template <class T, class To>
void convert_by_doubles(const Part& part) {
  map_steps<T, To>(part, hn::Lanes(Doubles()), [](const T* from, To* to) HWY_ATTR {
    const Doubles doubles;
    if constexpr (std::is_same_v<To, c128>) {
      hn::StoreInterleaved2(load_bf16_as_doubles(from), hn::Zero(doubles), doubles,
                            reinterpret_cast<double*>(to));
    } else if constexpr (std::is_same_v<To, c64>) {
      const hn::RebindToUnsigned<Doubles> words;
      const auto pairs = hn::ShiftLeft<16>(hn::PromoteTo(words, load_bits(HalfFloats(), from)));
      hn::StoreU(hn::BitCast(Floats(), pairs), Floats(), reinterpret_cast<float*>(to));
    } else if constexpr (std::is_same_v<T, bf16>) {
      hn::StoreU(load_bf16_as_doubles(from), doubles, to);
    } else if constexpr (std::is_same_v<T, f16>) {
      hn::StoreU(load(doubles, from), doubles, to);
    } else {
      store(HalfFloats(), to_faithful_floats(load_faithfully(doubles, from)), to);
    }
  });
}

// Zero in the lanes of those that round to a subnormal bf16, or up from one. The lanes are mixed.
HWY_INLINE auto binades_past_subnormal(hn::Vec<Doubles> first, hn::Vec<Doubles> second) {
  const hn::RebindToUnsigned<Floats> words;
  constexpr int kFraction = kFractionBits<double> - 32;
  constexpr std::uint32_t kHalfTheLeast = kBias<double> - kBias<bf16> - kFractionBits<bf16>;
  const auto high =
      hn::OddEven(hn::BitCast(words, second), hn::Shuffle2301(hn::BitCast(words, first)));
  const auto size = hn::And(high, hn::Set(words, 0x7fff'ffff));
  return hn::ShiftRight<kFraction + 3>(hn::Sub(size, hn::Set(words, kHalfTheLeast << kFraction)));
}

// Rounding to f32 and then to bf16 takes half the instructions, and gives the same unless a value
// is a NaN, is subnormal in bf16, or has become a tie. A step that has one takes the long way.
template <class T>
void convert_doubles_to_bf16(const Part& part) {
  map_vectors<T, std::uint16_t>(part, [](const T* from) HWY_ATTR {
    const hn::RebindToUnsigned<Floats> words;
    const hn::Repartition<std::uint16_t, Floats> halves;
    const std::size_t lanes = hn::Lanes(Doubles());
    const auto a = load(Doubles(), from);
    const auto b = load(Doubles(), from + lanes);
    const auto c = load(Doubles(), from + 2 * lanes);
    const auto d = load(Doubles(), from + 3 * lanes);
    const auto first =
        hn::Combine(Floats(), hn::DemoteTo(HalfFloats(), b), hn::DemoteTo(HalfFloats(), a));
    const auto second =
        hn::Combine(Floats(), hn::DemoteTo(HalfFloats(), d), hn::DemoteTo(HalfFloats(), c));
    const auto half = hn::Set(words, 0x8000);
    const auto low = hn::BitCast(halves, hn::Add(hn::BitCast(words, first), half));
    const auto high = hn::BitCast(halves, hn::Add(hn::BitCast(words, second), half));
    const auto past_tie = hn::ShiftLeft<16>(hn::BitCast(words, hn::Min(low, high)));
    const auto doubt =
        hn::Min(past_tie, hn::Min(binades_past_subnormal(a, b), binades_past_subnormal(c, d)));
    const auto is_hard = hn::Or(hn::RebindMask(Floats(), hn::Eq(doubt, hn::Zero(words))),
                                hn::Or(hn::IsNaN(first), hn::IsNaN(second)));
    // Without vectors, Highway gives the greatest float for all that is past it.
    if (HWY_LIKELY(HWY_TARGET != HWY_EMU128 && hn::AllFalse(Floats(), is_hard)))
      return hn::ConcatOdd(halves, high, low);
    return hn::ConcatEven(halves, hn::BitCast(halves, round_doubles_to_bf16(c, d)),
                          hn::BitCast(halves, round_doubles_to_bf16(a, b)));
  });
}

// Two vectors at a time, so that the results of bf16 are packed by one shuffle.
template <class T, class To>
void convert_by_floats(const Part& part) {
  map_steps<T, To>(part, 2 * hn::Lanes(Floats()), [](const T* from, To* to) HWY_ATTR {
    const Floats floats;
    const auto first = load_faithfully(floats, from);
    const auto second = load_faithfully(floats, from + hn::Lanes(floats));
    if constexpr (std::is_same_v<To, bf16>) {
      const hn::Repartition<std::uint16_t, Floats> halves;
      hn::StoreU(hn::ConcatOdd(halves, hn::BitCast(halves, round_to_bf16(floats, second)),
                               hn::BitCast(halves, round_to_bf16(floats, first))),
                 halves, reinterpret_cast<std::uint16_t*>(to));
    } else {
      store(floats, first, to);
      store(floats, second, to + hn::Lanes(floats));
    }
  });
}

template <class T, class To>
void convert_part(const Part& part) {
  if constexpr (std::is_same_v<RealOf<T>, double> && std::is_same_v<To, bf16>) {
    convert_doubles_to_bf16<T>(part);
  } else if constexpr (sizeof(RealOf<T>) == 8 || sizeof(To) >= 8) {
    convert_by_doubles<T, To>(part);
  } else {
    convert_by_floats<T, To>(part);
  }
}

template <class T, class To>
void convert_wide_part(const Part& part) {
  const hn::ScalableTag<std::conditional_t<sizeof(T) + sizeof(To) == 8, float, double>> tag;
  map_steps<T, To>(part, hn::Lanes(tag), [=](const T* from, To* to) HWY_ATTR {
    const hn::Rebind<T, decltype(tag)> sources;
    const hn::Rebind<To, decltype(tag)> results;
    if constexpr (sizeof(T) == sizeof(To)) {
      hn::StoreU(hn::ConvertTo(results, hn::LoadU(sources, from)), results, to);
    } else if constexpr (std::is_same_v<T, std::uint32_t>) {
      const hn::RebindToSigned<decltype(sources)> ints;
      const auto lowered = hn::Xor(hn::BitCast(ints, hn::LoadU(sources, from)),
                                   hn::Set(ints, std::numeric_limits<std::int32_t>::min()));
      hn::StoreU(hn::Add(hn::PromoteTo(results, lowered), hn::Set(results, 0x1p31)), results, to);
    } else if constexpr (sizeof(T) < sizeof(To)) {
      hn::StoreU(hn::PromoteTo(results, hn::LoadU(sources, from)), results, to);
    } else if constexpr (HWY_TARGET == HWY_EMU128) {
      // There, Highway gives the greatest float for all that is past it.
      for (std::size_t i = 0; i < hn::Lanes(tag); ++i) to[i] = static_cast<To>(from[i]);
    } else {
      hn::StoreU(hn::DemoteTo(results, load_faithfully(tag, from)), results, to);
    }
  });
}

#else

template <class T, class To>
void convert_part(const Part& part) {
  map_steps<T, To>(part, 1, [](const T* x, To* to) { *to = convert<To>(*x); });
}

template <class T, class To>
void convert_wide_part(const Part& part) {
  map_steps<T, To>(part, 1, [](const T* x, To* to) { *to = static_cast<To>(*x); });
}

#endif

void convert_any(const Part& part) {
  with_form<Convert>(part.types, [&]<class T, class To>() { convert_part<T, To>(part); });
  with_form<WideConvert>(part.types, [&]<class T, class To>() { convert_wide_part<T, To>(part); });
}

}  // namespace
}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::cpu {

HWY_EXPORT(convert_any);

namespace {

const Variants<Convert, WideConvert> registration{{.name = "simd", .threaded = true},
                                                  InParts{[](const Part& part) {
                                                    HWY_DYNAMIC_DISPATCH(convert_any)
                                                    (part);
                                                  }}};

}  // namespace
}  // namespace ulpgate::cpu
#endif
