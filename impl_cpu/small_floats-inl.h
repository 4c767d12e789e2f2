// Vectors of floats, rounded to the small floats. Included once per target, which the toggle
// allows.
#if defined(ULPGATE_SMALL_FLOATS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGATE_SMALL_FLOATS_INL
#undef ULPGATE_SMALL_FLOATS_INL
#else
#define ULPGATE_SMALL_FLOATS_INL
#endif

#include "impl_common/block_scales.h"
#include "impl_cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {

#if HWY_TARGET != HWY_SCALAR

using Bytes = hn::ScalableTag<std::uint8_t>;
using Halves = hn::ScalableTag<std::uint16_t>;
using Words = hn::ScalableTag<std::uint32_t>;
using HalfBits = hn::Vec<Halves>;

inline constexpr std::size_t kHalves = hn::MaxLanes(Halves());
static_assert(kHalves <= kScaledBlock, "a vector has one scale");

HWY_INLINE HalfBits all_halves(std::uint32_t bits) {
  return hn::Set(Halves(), static_cast<std::uint16_t>(bits));
}

HWY_INLINE hn::Vec<Bytes> bytes_of(HalfBits halves) { return hn::BitCast(Bytes(), halves); }
template <class V>
HWY_INLINE HalfBits halves_of(V vector) {
  return hn::BitCast(Halves(), vector);
}

// As bf16, rounded to odd. That has bits enough for a small float, and twice the lanes of an f32.
// The two vectors of f32 take turns in the lanes, which needs no shuffle; pack_codes undoes that.
template <class T>
HWY_INLINE HalfBits load_as_odd_bf16(const T* from) {
  [[maybe_unused]] const auto at = [from](std::size_t half) HWY_ATTR {
    return halves_of(hn::LoadU(Bytes(), reinterpret_cast<const std::uint8_t*>(from) + 2 * half));
  };
  [[maybe_unused]] const auto to_odd = [](HalfBits highs, HalfBits lows) HWY_ATTR {
    return hn::Or(highs, hn::Min(lows, all_halves(1)));
  };
  if constexpr (std::is_same_v<T, bf16>) {
    return at(0);
  } else if constexpr (std::is_same_v<T, float>) {
    // Loads that are off by a half take the place of shifts.
    return to_odd(hn::OddEven(at(kHalves), at(1)), hn::OddEven(at(kHalves - 1), at(0)));
  } else {
    const hn::ScalableTag<float> floats;
    const auto first = hn::BitCast(Words(), load(floats, from));
    const auto second = hn::BitCast(Words(), load(floats, from + kHalves / 2));
    return to_odd(hn::OddEven(halves_of(second), halves_of(hn::ShiftRight<16>(first))),
                  hn::OddEven(halves_of(hn::ShiftLeft<16>(second)), halves_of(first)));
  }
}

// The scale under which bf16's subnormals lie just below all that does not round to zero.
template <class To>
inline constexpr std::uint32_t kLeastPlainScale = small_layout<To>().bias
                                                  + small_layout<To>().fraction_bits + 1;

// What a scale takes from bf16's exponent, in the high byte of each half.
template <class To>
constexpr std::uint32_t offset_for(std::uint32_t scale) {
  return (std::max(scale, kLeastPlainScale<To>) - kLeastPlainScale<To>)*0x0100'0100;
}

// For indices below 16 in the high bytes, and a table that starts with 0.
HWY_INLINE HalfBits look_up(const std::array<std::uint8_t, 16>& table, HalfBits indices) {
  return halves_of(hn::TableLookupBytes(hn::LoadDup128(Bytes(), table.data()), bytes_of(indices)));
}

// The high byte of each of `sizes` counts binades: 0 for all that rounds to zero, and two more than
// the fraction has bits for the first normal one. The low byte is the fraction, and is even. The
// code comes out in the high byte.
template <class To>
HWY_INLINE HalfBits round_sizes(HalfBits sizes) {
  constexpr std::size_t kFraction = small_layout<To>().fraction_bits;
  const auto first_normal = bytes_of(all_halves((kFraction + 2) << 8));
  const auto significands =
      hn::Add(halves_of(hn::SaturatedSub(bytes_of(sizes), first_normal)), all_halves(0x100));
  // Few machines shift 16-bit lanes by different counts, so a subnormal is multiplied.
  alignas(16) static constexpr auto kWeights = [] {
    std::array<std::uint8_t, 16> weights{};
    for (std::size_t below = 0; below <= kFraction + 1; ++below)
      weights[kFraction + 2 - below] = static_cast<std::uint8_t>(128 >> below);
    return weights;
  }();
  const auto fixed =
      hn::MulHigh(hn::ShiftLeft<kFraction + 1>(significands),
                  look_up(kWeights, halves_of(hn::Min(bytes_of(sizes), first_normal))));
  const auto past_a_tie_if_odd = hn::OrAnd(fixed, hn::ShiftRight<8>(fixed), all_halves(1));
  return hn::Add(past_a_tie_if_odd, all_halves(0x7f));
}

// All ties of e2m1 lie on quarters of a binade, and those that round up are in its upper half. So
// once they are nudged, a table has every step but the first.
template <>
HWY_INLINE HalfBits round_sizes<e2m1>(HalfBits sizes) {
  const hn::RebindToSigned<Bytes> bytes;
  const hn::RebindToSigned<Halves> ints;
  const auto each = hn::BitCast(bytes, sizes);
  const auto nudged = halves_of(
      hn::IfThenElse(hn::Lt(each, hn::Zero(bytes)), hn::Add(each, hn::Set(bytes, 1)), each));
  alignas(16) static constexpr std::array<std::uint8_t, 16> kSteps{0, 1, 1, 1, 2, 2, 3,
                                                                   3, 4, 4, 5, 5, 6, 6};
  const auto quarters = hn::ShiftLeft<2>(hn::SaturatedSub(nudged, all_halves(0x241)));
  const auto steps = look_up(kSteps, hn::And(quarters, all_halves(0xff00)));
  const auto is_not_zero = hn::Gt(hn::BitCast(ints, sizes), hn::Set(ints, 0x100));
  return hn::IfThenElse(hn::RebindMask(Halves(), is_not_zero), hn::Add(steps, all_halves(0x100)),
                        steps);
}

// The code of each bf16 over a scale, up to `limit`, in the high byte of its lane. With kKeepsNan,
// a NaN gives the greatest code.
template <class To, bool kKeepsNan>
HWY_INLINE HalfBits small_codes(HalfBits x, HalfBits offset, std::uint32_t limit) {
  constexpr int kFraction = small_layout<To>().fraction_bits;
  const auto size_of_code = [](std::uint32_t code) HWY_ATTR {
    return all_halves((code << (8 - kFraction)) + ((kFraction + 1) << 8));
  };
  // Doubling drops the sign, and leaves the exponent in the high byte.
  const auto doubled = hn::Add(x, x);
  auto sizes = hn::Min(hn::SaturatedSub(doubled, offset), size_of_code(limit));
  if constexpr (kKeepsNan) {
    sizes = hn::IfThenElse(hn::Gt(doubled, all_halves(2U * kInfinityBits<bf16>)),
                           size_of_code(0x7f), sizes);
  }
  return hn::OrAnd(round_sizes<To>(sizes), hn::ShiftRight<7 - Small<To>::kSignShift>(x),
                   all_halves(Small<To>::kSign << 8));
}

// The high bytes of two vectors that were loaded from T, in the order of their elements.
template <class T>
HWY_INLINE hn::Vec<Bytes> pack_codes(HalfBits first, HalfBits second) {
  if constexpr (std::is_same_v<T, bf16>) {
    return hn::ConcatOdd(Bytes(), bytes_of(second), bytes_of(first));
  } else {
    // Each word then has a code from each of four vectors of f32, so two transposes remain.
    const auto mixed = hn::OrAnd(hn::ShiftRight<8>(first), second, all_halves(0xff00));
    alignas(16) static constexpr std::array<std::uint8_t, 16> kBytes{0, 4, 8, 12, 2, 6, 10, 14,
                                                                     1, 5, 9, 13, 3, 7, 11, 15};
    static constexpr auto kWords = [] {
      std::array<std::uint32_t, kHalves / 2> order{};
      for (std::uint32_t i = 0; i < order.size(); ++i) order[i % 4 * (kHalves / 8) + i / 4] = i;
      return order;
    }();
    const auto fours =
        hn::TableLookupBytes(bytes_of(mixed), hn::LoadDup128(Bytes(), kBytes.data()));
    return hn::BitCast(Bytes(), hn::TableLookupLanes(hn::BitCast(Words(), fours),
                                                     hn::SetTableIndices(Words(), kWords.data())));
  }
}

template <class Codes>
HWY_INLINE void store_codes(hn::Vec<Bytes> codes, Codes* to) {
  auto* bytes = reinterpret_cast<std::uint8_t*>(to);
  if constexpr (std::is_same_v<Codes, e2m1x2>) {
    const hn::Rebind<std::uint8_t, Halves> pairs;
    const auto joined = hn::Or(halves_of(codes), hn::ShiftRight<4>(halves_of(codes)));
    hn::StoreU(hn::TruncateTo(pairs, joined), pairs, bytes);
  } else {
    hn::StoreU(codes, Bytes(), bytes);
  }
}

#endif

}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
