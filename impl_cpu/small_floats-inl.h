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

// Two vectors hold at most a block.
using Lanes32 = hn::CappedTag<std::int32_t, kScaledBlock / 2>;
using Bits32 = hn::Vec<Lanes32>;

HWY_INLINE Bits32 all_lanes(std::uint32_t bits) {
  return hn::Set(Lanes32(), static_cast<std::int32_t>(bits));
}

// The bits, as f32, of the elements at even and at odd places. Neighbours then share a lane, where
// their codes are joined with no shuffle.
template <class T>
HWY_INLINE void load_neighbours(const T* from, Bits32& even, Bits32& odd) {
  const Lanes32 ints;
  if constexpr (std::is_same_v<T, bf16>) {
    const hn::Repartition<std::uint16_t, Lanes32> halves;
    const auto both =
        hn::BitCast(ints, hn::LoadU(halves, reinterpret_cast<const std::uint16_t*>(from)));
    even = hn::ShiftLeft<16>(both);
    odd = hn::And(both, all_lanes(0xffff'0000));
  } else {
    const hn::Rebind<float, Lanes32> floats;
    const auto first = load(floats, from);
    const auto second = load(floats, from + hn::Lanes(floats));
    even = hn::BitCast(ints, hn::ConcatEven(floats, second, first));
    odd = hn::BitCast(ints, hn::ConcatOdd(floats, second, first));
  }
}

HWY_INLINE Bits32 magnitudes_of(Bits32 bits) { return hn::And(bits, all_lanes(0x7fff'ffff)); }

// Leaves each code, up to `limit` and with no sign, in the low byte of a lane. An ulp of the anchor
// is one of the code, so the addition does the rounding, of subnormals too.
template <class To>
HWY_INLINE Bits32 round_magnitudes(Bits32 magnitudes, std::uint32_t limit) {
  using Of = Small<To>;
  const hn::Rebind<float, Lanes32> floats;
  // The anchor's own low byte takes away f32's bias. It is even, so ties go as they should.
  constexpr std::uint32_t kToAnchor =
      (Of::kDropped << kFractionBits<float>)+(-(Of::kLeastNormal >> Of::kDropped) & 0xff);
  const auto held = hn::Min(magnitudes, all_lanes(Of::as_f32(limit)));
  const auto binade =
      hn::Max(hn::And(held, all_lanes(kInfinityBits<float>)), all_lanes(Of::kLeastNormal));
  const auto sum = hn::Add(hn::BitCast(floats, held),
                           hn::BitCast(floats, hn::Add(binade, all_lanes(kToAnchor))));
  return hn::Add(hn::BitCast(Lanes32(), sum), hn::ShiftRight<Of::kDropped>(binade));
}

// Joins the low bytes of the codes, and gives them the signs of `even` and `odd`.
template <class Codes>
HWY_INLINE void store_neighbours(Bits32 even_codes, Bits32 odd_codes, Bits32 even, Bits32 odd,
                                 Codes* to) {
  using Of = Small<CodeOf<Codes>>;
  constexpr int kWidth = std::is_same_v<Codes, e2m1x2> ? 4 : 8;
  const auto signs = hn::Or(
      hn::And(hn::ShiftRight<31 - Of::kSignShift>(even), all_lanes(Of::kSign)),
      hn::And(hn::ShiftRight<31 - Of::kSignShift - kWidth>(odd), all_lanes(Of::kSign << kWidth)));
  const auto mask = all_lanes(Of::kSign - 1);
  const auto pairs = hn::Or(hn::Or(hn::And(even_codes, mask), signs),
                            hn::ShiftLeft<kWidth>(hn::And(odd_codes, mask)));
  const hn::Rebind<std::conditional_t<kWidth == 4, std::uint8_t, std::uint16_t>, Lanes32> narrow;
  const hn::Repartition<std::uint8_t, decltype(narrow)> bytes;
  hn::StoreU(hn::BitCast(bytes, hn::DemoteTo(narrow, pairs)), bytes,
             reinterpret_cast<std::uint8_t*>(to));
}

#endif

}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
