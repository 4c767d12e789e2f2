// Stores some of a vector's keys and drops the others. Included once per Highway target, which the
// toggle allows.
#if defined(ULPGATE_CHOICE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGATE_CHOICE_INL
#undef ULPGATE_CHOICE_INL
#else
#define ULPGATE_CHOICE_INL
#endif

#include <hwy/highway.h>

#include <array>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Highway 1.0 could do this, but where it needs a table it copies that to the stack for every
// vector.
template <class Key>
class Choice {
 public:
  using Tag = hn::ScalableTag<Key>;
  using Vector = hn::Vec<Tag>;
  using Mask = hn::Mask<Tag>;
  static constexpr std::size_t kWidth = hn::MaxLanes(Tag());

  HWY_INLINE Choice(Vector keys, Mask chosen) : keys_(keys), chosen_(chosen) {}

  // Drops the keys that equal `value`, and adds 1 to each lane of `tally` that is still chosen.
  HWY_INLINE void strike(Key value, Vector& tally) {
    const Vector values = hn::Set(Tag(), value);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    if constexpr (sizeof(Key) == 4) {
      chosen_.raw = _mm512_mask_cmpneq_epi32_mask(chosen_.raw, keys_.raw, values.raw);
    } else {
      chosen_.raw = _mm512_mask_cmpneq_epi64_mask(chosen_.raw, keys_.raw, values.raw);
    }
    tally = hn::IfThenElse(chosen_, hn::Add(tally, hn::Set(Tag(), 1)), tally);
#else
    chosen_ = hn::AndNot(hn::Eq(keys_, values), chosen_);
    tally = hn::Sub(tally, hn::VecFromMask(Tag(), chosen_));
#endif
  }

  [[nodiscard]] HWY_INLINE std::size_t count() const { return hn::CountTrue(Tag(), chosen_); }

  // Writes a whole vector, which starts with the chosen keys, or with the others, in their order.
  template <bool kChosen>
  HWY_INLINE void store(Key* to) const {
    hn::StoreU(gathered<kChosen>(), Tag(), to);
  }

 private:
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  template <bool kChosen>
  [[nodiscard]] HWY_INLINE Vector gathered() const {
    const Mask mask = kChosen ? chosen_ : hn::Not(chosen_);
    // On AMD, the form that fills up with zeros waits for whatever last wrote its register.
    if constexpr (sizeof(Key) == 4) {
      return {_mm512_mask_compress_epi32(keys_.raw, mask.raw, keys_.raw)};
    } else {
      return {_mm512_mask_compress_epi64(keys_.raw, mask.raw, keys_.raw)};
    }
  }
#elif HWY_TARGET == HWY_SCALAR
  template <bool kChosen>
  [[nodiscard]] HWY_INLINE Vector gathered() const {
    return keys_;
  }
#else
  // What the target can move about in a vector.
  using Piece = std::conditional_t<kWidth * sizeof(Key) == 16, std::uint8_t, std::uint32_t>;
  static constexpr std::size_t kPieces = kWidth * sizeof(Key) / sizeof(Piece);

  template <bool kChosen>
  alignas(64) static constexpr auto kOrders = [] {
    std::array<Piece, kPieces << kWidth> orders{};
    for (std::size_t bits = 0; bits < 1U << kWidth; ++bits) {
      for (std::size_t piece = 0, next = bits * kPieces; piece < kPieces; ++piece) {
        if (((bits >> (piece * kWidth / kPieces) & 1) != 0) == kChosen)
          orders[next++] = static_cast<Piece>(piece);
      }
    }
    return orders;
  }();

  template <bool kChosen>
  [[nodiscard]] HWY_INLINE Vector gathered() const {
    std::array<std::uint8_t, 8> bits;
    hn::StoreMaskBits(Tag(), chosen_, bits.data());
    const Piece* const order = &kOrders<kChosen>[bits[0] * kPieces];
    const hn::Repartition<Piece, Tag> pieces;
    const auto all = hn::BitCast(pieces, keys_);
    if constexpr (sizeof(Piece) == 1) {
      return hn::BitCast(Tag(), hn::TableLookupBytes(all, hn::Load(pieces, order)));
    } else {
      return hn::BitCast(Tag(), hn::TableLookupLanes(all, hn::SetTableIndices(pieces, order)));
    }
  }
#endif

  Vector keys_;
  Mask chosen_;
};

}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
