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

// A vector holds at most a block.
using Halves = hn::CappedTag<std::uint16_t, kScaledBlock>;
using HalfBits = hn::Vec<Halves>;

HWY_INLINE HalfBits all_halves(std::uint32_t bits) {
  return hn::Set(Halves(), static_cast<std::uint16_t>(bits));
}

// As bf16, rounded to odd. That has bits enough for a small float, and twice the lanes of an f32.
template <class T>
HWY_INLINE HalfBits load_as_odd_bf16(const T* from) {
  const Halves halves;
  if constexpr (std::is_same_v<T, bf16>) {
    return hn::LoadU(halves, reinterpret_cast<const std::uint16_t*>(from));
  } else {
    const hn::Repartition<float, Halves> floats;
    const hn::Repartition<std::uint32_t, Halves> words;
    const auto folded = [&](const T* at) HWY_ATTR {
      const auto bits = hn::BitCast(words, load(floats, at));
      const auto low = hn::Set(words, 0xffff);
#if HWY_TARGET <= HWY_AVX3
      // With masks this takes two instructions, not three.
      return hn::BitCast(
          halves,
          hn::IfThenElse(hn::Mask512<std::uint32_t>{_mm512_test_epi32_mask(bits.raw, low.raw)},
                         hn::Or(bits, hn::Set(words, 0x10000)), bits));
#else
      return hn::BitCast(halves, hn::Or(bits, hn::Add(hn::And(bits, low), low)));
#endif
    };
    return hn::ConcatOdd(halves, folded(from + hn::Lanes(floats)), folded(from));
  }
}

// The scale under which bf16's subnormals lie just below all that does not round to zero.
template <class To>
inline constexpr std::uint32_t kLeastPlainScale = small_layout<To>().bias
                                                  + small_layout<To>().fraction_bits + 1;

using HalfBytes = hn::Repartition<std::uint8_t, Halves>;

// For indices below 16, in a table that starts with 0.
HWY_INLINE HalfBits look_up(const std::array<std::uint8_t, 16>& table, HalfBits indices) {
  return hn::BitCast(Halves(), hn::TableLookupBytes(hn::LoadDup128(HalfBytes(), table.data()),
                                                    hn::BitCast(HalfBytes(), indices)));
}

// The high byte of each of `sizes` counts binades: 0 for all that rounds to zero, and two more than
// the fraction has bits for the first normal one. The low byte is the fraction, and is even.
template <class To>
HWY_INLINE HalfBits round_sizes(HalfBits sizes) {
  const auto first_normal =
      hn::BitCast(HalfBytes(), all_halves((small_layout<To>().fraction_bits + 2) << 8));
  const auto binade = hn::BitCast(Halves(), hn::Min(hn::BitCast(HalfBytes(), sizes), first_normal));
  // Few machines shift 16-bit lanes by different counts, so this multiplies.
  alignas(16) static constexpr std::array<std::uint8_t, 16> kWeights{0, 1, 2, 4, 8, 16};
  const auto fixed = hn::Mul(hn::Add(hn::Sub(sizes, binade), all_halves(0x100)),
                             look_up(kWeights, hn::ShiftRight<8>(binade)));
  const auto is_odd = hn::And(hn::ShiftRight<9>(fixed), all_halves(1));
  return hn::ShiftRight<9>(hn::Add(hn::Add(fixed, all_halves(0xff)), is_odd));
}

// All ties of e2m1 lie on quarters of a binade, and those that round up are in its upper half. So
// once they are nudged, a table has every step but the first.
template <>
HWY_INLINE HalfBits round_sizes<e2m1>(HalfBits sizes) {
  const hn::RebindToSigned<HalfBytes> bytes;
  const hn::RebindToSigned<Halves> ints;
  const auto each = hn::BitCast(bytes, sizes);
  const auto nudged = hn::BitCast(Halves(), hn::IfThenElse(hn::Lt(each, hn::Zero(bytes)),
                                                           hn::Add(each, hn::Set(bytes, 1)), each));
  alignas(16) static constexpr std::array<std::uint8_t, 16> kSteps{0, 1, 1, 1, 2, 2, 3,
                                                                   3, 4, 4, 5, 5, 6, 6};
  const auto steps =
      look_up(kSteps, hn::ShiftRight<6>(hn::SaturatedSub(nudged, all_halves(0x241))));
  const auto is_not_zero = hn::Gt(hn::BitCast(ints, sizes), hn::Set(ints, 0x100));
  return hn::IfThenElse(hn::RebindMask(Halves(), is_not_zero), hn::Add(steps, all_halves(1)),
                        steps);
}

// The code of each bf16 over a scale, up to `limit`. `offset` is that scale less kLeastPlainScale,
// in the high byte.
template <class To>
HWY_INLINE HalfBits small_codes(HalfBits x, HalfBits offset, std::uint32_t limit) {
  constexpr int kFraction = small_layout<To>().fraction_bits;
  // Doubling drops the sign, and leaves the exponent in the high byte.
  const auto sizes = hn::Min(hn::SaturatedSub(hn::Add(x, x), offset),
                             all_halves((limit << (8 - kFraction)) + ((kFraction + 1) << 8)));
  return hn::Or(round_sizes<To>(sizes), hn::And(hn::ShiftRight<15 - Small<To>::kSignShift>(x),
                                                all_halves(Small<To>::kSign)));
}

template <class Codes>
HWY_INLINE void store_codes(HalfBits codes, Codes* to) {
  if constexpr (std::is_same_v<Codes, e2m1x2>) {
    const hn::Repartition<std::uint32_t, Halves> pairs;
    const hn::Rebind<std::uint8_t, decltype(pairs)> bytes;
    const auto apart = hn::BitCast(pairs, codes);
    const auto joined = hn::Or(apart, hn::ShiftRight<12>(apart));
    hn::StoreU(hn::TruncateTo(bytes, joined), bytes, reinterpret_cast<std::uint8_t*>(to));
  } else {
    const hn::Rebind<std::uint8_t, Halves> bytes;
    hn::StoreU(hn::DemoteTo(bytes, hn::BitCast(hn::RebindToSigned<Halves>(), codes)), bytes,
               reinterpret_cast<std::uint8_t*>(to));
  }
}

#endif

}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
