// Parts keys by one comparison, a vector at a time. Included once per Highway target, which the
// toggle allows.
#if defined(ULPGATE_SPLIT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGATE_SPLIT_INL
#undef ULPGATE_SPLIT_INL
#else
#define ULPGATE_SPLIT_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <span>

#include "impl_cpu/sort/network-inl.h"
#include "impl_cpu/sort/split_sort.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// A vector of keys, and which of them are chosen.
template <class Key>
class Choice {
 public:
  using Tag = hn::ScalableTag<Key>;
  static constexpr std::size_t kWidth = hn::MaxLanes(Tag());

  HWY_INLINE Choice(hn::Vec<Tag> keys, hn::Mask<Tag> chosen) : keys_(keys), chosen_(chosen) {
    std::array<std::uint8_t, 8> bytes;
    hn::StoreMaskBits(Tag(), chosen, bytes.data());
    bits_ = bytes[0];
  }

  [[nodiscard]] HWY_INLINE std::size_t count() const {
    return kBytes == 64 ? hn::CountTrue(Tag(), chosen_) : hwy::PopCount(bits_);
  }

  // Writes a whole vector, which starts with the chosen keys, or with the others, in their order.
  template <bool kChosen>
  HWY_INLINE void store(Key* to) const {
    if constexpr (kWidth == 1) {
      hn::StoreU(keys_, Tag(), to);
    } else if constexpr (kBytes == 64) {
      hn::StoreU(compress(kChosen ? chosen_ : hn::Not(chosen_)), Tag(), to);
    } else {
      const hn::Repartition<Piece, Tag> pieces;
      const auto all = hn::BitCast(pieces, keys_);
      const Piece* const order = &kOrders<kChosen>[bits_ * kPieces];
      if constexpr (kBytes == 16) {
        hn::StoreU(hn::BitCast(Tag(), hn::TableLookupBytes(all, hn::Load(pieces, order))), Tag(),
                   to);
      } else {
        hn::StoreU(
            hn::BitCast(Tag(), hn::TableLookupLanes(all, hn::SetTableIndices(pieces, order))),
            Tag(), to);
      }
    }
  }

  // Takes the lanes where `keys` equal `values` out of `mask`, and adds 1 to `total` in those left.
  static HWY_INLINE hn::Vec<Tag> strike(hn::Mask<Tag>& mask, hn::Vec<Tag> keys, hn::Vec<Tag> values,
                                        hn::Vec<Tag> total) {
    if constexpr (kBytes == 64) {
      mask = hn::And(mask, hn::Ne(keys, values));
      return hn::IfThenElse(mask, hn::Add(total, hn::Set(Tag(), 1)), total);
    } else {
      mask = hn::AndNot(hn::Eq(keys, values), mask);
      return hn::Sub(total, hn::VecFromMask(Tag(), mask));
    }
  }

 private:
  static constexpr std::size_t kBytes = kWidth * sizeof(Key);
  // What the target can move about in a vector.
  using Piece = std::conditional_t<kBytes == 16, std::uint8_t, std::uint32_t>;
  static constexpr std::size_t kPieces = kBytes / sizeof(Piece);

  // Highway 1.0 has such tables too, but copies them to the stack for every vector.
  template <bool kChosen>
  alignas(64) static constexpr auto kOrders = [] {
    std::array<Piece, kPieces << kWidth> orders{};
    for (std::size_t bits = 0; bits < 1U << kWidth; ++bits) {
      for (std::size_t piece = 0, next = bits * kPieces; piece < kPieces; ++piece) {
        if ((bits >> (piece * kWidth / kPieces) & 1) == kChosen)
          orders[next++] = static_cast<Piece>(piece);
      }
    }
    return orders;
  }();

  [[nodiscard]] HWY_INLINE hn::Vec<Tag> compress(hn::Mask<Tag> mask) const {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    if constexpr (sizeof(Key) == 8) return {_mm512_maskz_compress_epi64(mask.raw, keys_.raw)};
#endif
    return hn::Compress(keys_, mask);
  }

  hn::Vec<Tag> keys_;
  hn::Mask<Tag> chosen_;
  std::size_t bits_;
};

struct Sides {
  std::size_t below;
  std::size_t above;
};

// Copies the keys below `pivot` to `low` and the others to `high`, or with kDropsPivot only those
// above, and keeps their order. Each needs room for all the keys, and one may be where they are.
template <bool kDropsPivot, class Key>
HWY_NOINLINE Sides split(std::span<const Key> keys, Key pivot, Key* const low, Key* const high,
                         Lookahead& ahead) {
  constexpr std::size_t kWidth = Choice<Key>::kWidth;
  const typename Choice<Key>::Tag tag;
  const auto pivots = hn::Set(tag, pivot);
  const std::size_t n = keys.size();
  std::size_t below = 0;
  Key* next_high = high;
  const auto put = [&](auto vector) HWY_ATTR {
    const Choice<Key> lows(vector, hn::Lt(vector, pivots));
    lows.template store<true>(low + below);
    below += lows.count();
    if constexpr (kDropsPivot) {
      const Choice<Key> highs(vector, hn::Lt(pivots, vector));
      highs.template store<true>(next_high);
      next_high += highs.count();
    } else {
      lows.template store<false>(next_high);
      next_high += kWidth - lows.count();
    }
  };
  if (n < kWidth) {
    for (const Key key : keys) {
      low[below] = *next_high = key;
      below += key < pivot;
      next_high += kDropsPivot ? key > pivot : key >= pivot;
    }
  } else {
    // With the odd keys first, no store passes the end, or a key that is yet to be read.
    const std::size_t odd = n % kWidth;
    const auto first = hn::LoadU(tag, keys.data());
    const auto second = hn::LoadU(tag, &keys[odd]);
    const auto is_odd = hn::FirstN(tag, odd);
    const Choice<Key> lows(first, hn::And(hn::Lt(first, pivots), is_odd));
    const Choice<Key> highs(first, kDropsPivot ? hn::And(hn::Lt(pivots, first), is_odd)
                                               : hn::AndNot(hn::Lt(first, pivots), is_odd));
    lows.template store<true>(low);
    highs.template store<true>(high);
    below = lows.count();
    next_high += highs.count();
    put(second);
    const Key* from = keys.data() + odd + kWidth;
    const Key* const end = keys.data() + n;
    // Beyond the first cache, stores would otherwise wait for their lines one by one.
    constexpr std::size_t kStep = 128 / sizeof(Key);
    if (n > (8 << 10) / sizeof(Key)) {
      Lookahead::Cursor cursor = ahead.cursor;
      for (; end - from >= static_cast<std::ptrdiff_t>(kStep); from += kStep) {
        ahead.fetch_a_line(cursor);
        __builtin_prefetch(low + below + 2 * kStep, 1);
        __builtin_prefetch(next_high + 2 * kStep, 1);
        __builtin_prefetch(from + 4 * kStep);
        __builtin_prefetch(from + 4 * kStep + kStep / 2);
#pragma GCC unroll 8
        for (std::size_t i = 0; i < kStep; i += kWidth) put(hn::LoadU(tag, from + i));
      }
      ahead.cursor = cursor;
    }
#pragma GCC unroll 1
    for (; from != end; from += kWidth) put(hn::LoadU(tag, from));
  }
  return {below, static_cast<std::size_t>(next_high - high)};
}

// Adds to `counts` how often each of `values` occurs, copies the other keys to `rest`, and returns
// how many those are. `rest` needs room for all the keys, and may be where they are.
template <class Key>
std::size_t sieve(std::span<const Key> keys, std::span<const Key> values, std::size_t* counts,
                  Key* rest) {
  constexpr std::size_t kWidth = Choice<Key>::kWidth;
  constexpr std::size_t kAtOnce = 4;
  const typename Choice<Key>::Tag tag;
  // Each lane counts the keys that are none of the values up to this one.
  alignas(64) std::array<Key, kMostSieved * kWidth> survivors;
  std::fill_n(survivors.begin(), values.size() * kWidth, 0);
  const std::size_t whole = keys.size() - keys.size() % (kAtOnce * kWidth);
  std::size_t left = 0;
  for (std::size_t i = 0; i < whole; i += kAtOnce * kWidth) {
    VectorArray<hn::Vec<decltype(tag)>, kAtOnce> vectors;
    VectorArray<hn::Mask<decltype(tag)>, kAtOnce> survive;
#pragma GCC unroll 4
    for (std::size_t k = 0; k < kAtOnce; ++k) {
      vectors[k] = hn::LoadU(tag, &keys[i + k * kWidth]);
      survive[k] = hn::FirstN(tag, kWidth);
    }
    prefetch_ahead(&keys[i], kAtOnce * kWidth * sizeof(Key));
    for (std::size_t j = 0; j < values.size(); ++j) {
      auto total = hn::Load(tag, &survivors[j * kWidth]);
#pragma GCC unroll 4
      for (std::size_t k = 0; k < kAtOnce; ++k)
        total = Choice<Key>::strike(survive[k], vectors[k], hn::Set(tag, values[j]), total);
      hn::Store(total, tag, &survivors[j * kWidth]);
    }
#pragma GCC unroll 4
    for (std::size_t k = 0; k < kAtOnce; ++k) {
      const Choice<Key> others(vectors[k], survive[k]);
      others.template store<true>(rest + left);
      left += others.count();
    }
  }
  std::size_t before = whole;
  for (std::size_t j = 0; j < values.size(); ++j) {
    const std::size_t after =
        hn::GetLane(hn::SumOfLanes(tag, hn::Load(tag, &survivors[j * kWidth])));
    counts[j] += std::exchange(before, after) - after;
  }
  for (const Key key : keys.subspan(whole)) {
    const auto found = std::ranges::find(values, key);
    if (found == values.end()) {
      rest[left++] = key;
    } else {
      ++counts[found - values.begin()];
    }
  }
  return left;
}

}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
