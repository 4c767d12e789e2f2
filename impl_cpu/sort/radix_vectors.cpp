// In a leaf, the last digit is a key's place between the bounds, scaled so that about nine keys
// share one. Those make a column, and a sorting network sorts a vector of columns at once. Highway
// includes this file once per target, and then calls the best copy.
#include "impl_cpu/sort/radix_vectors.h"

#include <bit>

#include "impl_cpu/sort/export_steps.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl_cpu/sort/radix_vectors.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "impl_cpu/sort/network-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace {

template <class Key>
Bounds<Key> find_bounds(std::span<const Key> keys) {
  // AVX2 compares only signed 64-bit lanes, and slowly, so several chains run side by side.
  using Signed = std::make_signed_t<Key>;
  constexpr Key kFlip = Key{1} << (8 * sizeof(Key) - 1);
  constexpr std::size_t kChains = 4;
  const hn::ScalableTag<Signed> tag;
  const std::size_t lanes = hn::Lanes(tag);
  const auto flip = hn::Set(tag, static_cast<Signed>(kFlip));
  const auto first = hn::Set(tag, static_cast<Signed>(keys[0] ^ kFlip));
  std::array<hn::Vec<decltype(tag)>, kChains> lows{first, first, first, first};
  auto highs = lows;
  std::size_t i = 0;
  while (i + kChains * lanes <= keys.size()) {
#pragma GCC unroll 4
    for (std::size_t chain = 0; chain < kChains; ++chain, i += lanes) {
      const auto loaded = hn::Xor(hn::LoadU(tag, reinterpret_cast<const Signed*>(&keys[i])), flip);
      lows[chain] = hn::Min(lows[chain], loaded);
      highs[chain] = hn::Max(highs[chain], loaded);
    }
  }
  const auto low =
      hn::MinOfLanes(tag, hn::Min(hn::Min(lows[0], lows[1]), hn::Min(lows[2], lows[3])));
  const auto high =
      hn::MaxOfLanes(tag, hn::Max(hn::Max(highs[0], highs[1]), hn::Max(highs[2], highs[3])));
  Bounds<Key> bounds{static_cast<Key>(hn::GetLane(low)) ^ kFlip,
                     static_cast<Key>(hn::GetLane(high)) ^ kFlip};
  for (; i < keys.size(); ++i)
    bounds = {std::min(bounds.lowest, keys[i]), std::max(bounds.highest, keys[i])};
  return bounds;
}

#if HWY_TARGET != HWY_SCALAR

// Of 64-bit keys, the halves are parted first, since AVX2 is so much better at 32-bit lanes.
template <class Key>
void make_digits(const Key* keys, std::size_t n, Digit<Key> digit, std::uint32_t* digits) {
  const hn::ScalableTag<Key> wide;
  const hn::ScalableTag<std::uint32_t> words;
  const hn::ScalableTag<std::int32_t> ints;
  const auto last = hn::Set(words, static_cast<std::uint32_t>(digit.bins() - 1));
  const auto shifted = [&](const Key* from) HWY_ATTR {
    return hn::ShiftRightSame(hn::LoadU(wide, from), digit.shift);
  };
  const auto first = hn::Set(wide, digit.first);
  for (std::size_t i = 0; i < n; i += hn::Lanes(words)) {
    if constexpr (sizeof(Key) == 4) {
      hn::StoreU(hn::Min(hn::Sub(hn::Max(shifted(keys + i), first), first), last), words,
                 digits + i);
    } else {
      const auto a = hn::BitCast(words, hn::Sub(shifted(keys + i), first));
      const auto b = hn::BitCast(words, hn::Sub(shifted(keys + i + hn::Lanes(wide)), first));
      const auto high = hn::BitCast(ints, hn::ConcatOdd(words, b, a));
      const auto is_above = hn::BitCast(words, hn::VecFromMask(ints, hn::Gt(high, hn::Zero(ints))));
      const auto is_below = hn::BitCast(words, hn::BroadcastSignBit(high));
      hn::StoreU(hn::AndNot(is_below, hn::Min(hn::Or(hn::ConcatEven(words, b, a), is_above), last)),
                 words, digits + i);
    }
  }
}

template <class Key>
class Leaf {
 public:
  static constexpr bool kAsDoubles = sizeof(Key) == 8;
  static constexpr Key kWidest = kAsDoubles ? static_cast<Key>(kWidestAsDoubles) : ~Key{0};

  Leaf(Bounds<Key> bounds, std::size_t columns, const Workspace<Key>& workspace)
      : workspace_(workspace),
        bounds_(bounds),
        stride_(row_length<Key>(columns)),
        columns_((columns / kLanes<Keys> + 1) * kLanes<Keys>),
        shift_(std::max(0, static_cast<int>(std::bit_width(bounds.width())) - 24)),
        // A little short, so that no rounding takes the highest key past the last column.
        scale_(0.99999F * static_cast<float>(columns_) /
               static_cast<float>((bounds.width() >> shift_) + 1)) {}

  [[nodiscard]] bool sort(std::span<Key> keys) const {
    const std::size_t most_spills = keys.size() / 16 + kBatch;
    const std::size_t spills = deal(keys, most_spills);
    if (spills > most_spills) return false;
    sort_and_join_columns(keys);
    insert(workspace_.spilled.first(spills), keys);
    return true;
  }

 private:
  using Keys = NetworkTag<Key>;
  using Lanes = NetworkTag<std::conditional_t<kAsDoubles, double, Key>>;

  [[nodiscard]] std::int32_t column_of(Key key) const {
    return static_cast<std::int32_t>(
        static_cast<float>(static_cast<std::int32_t>((key - bounds_.lowest) >> shift_)) * scale_);
  }

  // Each column's next place, counted back from the end of the rows: negative while it has room.
  [[nodiscard]] std::int32_t* places() const {
    return reinterpret_cast<std::int32_t*>(workspace_.counts.data());
  }
  [[nodiscard]] std::int32_t first_place(std::size_t column) const {
    return static_cast<std::int32_t>(column) - static_cast<std::int32_t>(kRows * stride_);
  }

  // Returns how many keys found their column full, and stops once that is too many.
  [[nodiscard]] HWY_NOINLINE std::size_t deal(std::span<const Key> keys,
                                              std::size_t most_spills) const {
    // A copy, which the stores below cannot be taken to change.
    const Leaf leaf = *this;
    std::int32_t* const next = places();
    const auto stride = static_cast<std::int32_t>(stride_);
    Key* const rows_end = workspace_.rows.data() + kRows * stride_;
    for (std::size_t column = 0; column < leaf.columns_; ++column)
      next[column] = leaf.first_place(column);
#pragma GCC unroll 4
    for (Key* row = workspace_.rows.data(); row < rows_end; row += kLanes<Keys>)
      hn::Store(hn::Set(Keys(), leaf.bounds_.highest), Keys(), row);

    std::size_t spills = 0;
    const auto put = [&](Key key, std::ptrdiff_t place) {
      (place < 0 ? rows_end[place] : workspace_.spilled[spills++]) = key;
    };
    alignas(64) std::array<std::uint32_t, kStretch> columns;
    for (std::size_t begin = 0; begin < keys.size(); begin += kStretch) {
      const Key* const from = &keys[begin];
      const std::size_t count = std::min(kStretch, keys.size() - begin);
      for (std::size_t i = 0; i < count; ++i)
        columns[i] = static_cast<std::uint32_t>(leaf.column_of(from[i]));
      prefetch_stretch_after(keys, begin + count);
      const auto take_place = [&](std::size_t column) {
        return std::exchange(next[column], next[column] + stride);
      };
      std::size_t i = 0;
      for (; i + kBatch <= count; i += kBatch) {
        std::array<std::ptrdiff_t, kBatch> batch;
        std::ptrdiff_t all = -1;
#pragma GCC unroll 8
        for (std::size_t k = 0; k < kBatch; ++k) batch[k] = columns[i + k];
        keep_order();
#pragma GCC unroll 8
        for (std::ptrdiff_t& place : batch) {
          place = take_place(static_cast<std::size_t>(place));
          all &= place;
        }
        keep_order();
        if (HWY_LIKELY(all < 0)) {
#pragma GCC unroll 8
          for (std::size_t k = 0; k < kBatch; ++k) rows_end[batch[k]] = from[i + k];
          continue;
        }
#pragma GCC unroll 8
        for (std::size_t k = 0; k < kBatch; ++k) put(from[i + k], batch[k]);
        if (spills > most_spills) return spills;
      }
      for (; i < count; ++i) put(from[i], take_place(columns[i]));
    }
    return spills;
  }

  // Each column's padding is overwritten by the next. Leaves each column's start in `counts`.
  HWY_NOINLINE void sort_and_join_columns(std::span<Key> sorted) const {
    const Leaf leaf = *this;
    const auto offset =
        hn::Set(Keys(), static_cast<Key>(kAsDoubles ? bounds_.lowest - kLeastNormalDouble : 0));
    const std::uint64_t per_stride = (std::uint64_t{1} << 32) / stride_ + 1;
    const Key* const all_rows = workspace_.rows.data();
    std::uint32_t* const starts = workspace_.counts.data();
    std::size_t start = 0;
    for (std::size_t first = 0; first < leaf.columns_; first += kLanes<Keys>) {
      Vectors<Lanes> lanes;
      const Key* from = all_rows + first;
#pragma GCC unroll 16
      for (std::size_t row = 0; row < kRows; ++row, from += leaf.stride_)
        lanes[row] = hn::BitCast(Lanes(), hn::Sub(hn::Load(Keys(), from), offset));
      sort_columns(lanes);
      Vectors<Keys> rows;
#pragma GCC unroll 16
      for (std::size_t row = 0; row < kRows; ++row)
        rows[row] = hn::Add(hn::BitCast(Keys(), lanes[row]), offset);
      transpose_squares(Keys(), rows);
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < kLanes<Keys>; ++lane) {
        if (HWY_LIKELY(start + kRows <= sorted.size())) {
          store_column(Keys(), rows, lane, sorted.data() + start);
        } else {
          std::array<Key, kRows> last;
          store_column(Keys(), rows, lane, last.data());
          std::copy_n(last.data(), sorted.size() - start, sorted.data() + start);
        }
        const std::uint32_t advance =
            starts[first + lane] - static_cast<std::uint32_t>(leaf.first_place(first + lane));
        starts[first + lane] = static_cast<std::uint32_t>(start);
        start += advance * per_stride >> 32;
      }
    }
  }

  // In ascending order, each key passes at most its column's first 16.
  void insert(std::span<Key> spilled, std::span<Key> sorted) const {
    std::ranges::sort(spilled);
    for (const Key key : spilled) {
      Key* const column = &sorted[workspace_.counts[static_cast<std::size_t>(column_of(key))]++];
      std::size_t place = kRows;
      for (; place > 0 && column[place - 1] > key; --place) column[place] = column[place - 1];
      column[place] = key;
    }
  }

  const Workspace<Key>& workspace_;
  Bounds<Key> bounds_;
  std::size_t stride_;
  std::size_t columns_;
  int shift_;
  float scale_;
};

template <class Key>
bool sort_leaf(std::span<Key> keys, Bounds<Key> bounds, const Workspace<Key>& workspace) {
  return bounds.width() <= Leaf<Key>::kWidest &&
         Leaf<Key>(bounds, keys.size() / kKeysPerColumn, workspace).sort(keys);
}

#else

template <class Key>
void make_digits(const Key* keys, std::size_t n, Digit<Key> digit, std::uint32_t* digits) {
  for (std::size_t i = 0; i < n; ++i) {
    digits[i] = static_cast<std::uint32_t>(
        std::clamp<Key>(keys[i] >> digit.shift, digit.first, digit.last) - digit.first);
  }
}

template <class Key>
bool sort_leaf(std::span<Key> /*keys*/, Bounds<Key> /*bounds*/,
               const Workspace<Key>& /*workspace*/) {
  return false;
}

#endif

template <class Key>
RadixSteps<Key> steps_for() {
  return {find_bounds<Key>, make_digits<Key>, sort_leaf<Key>};
}

constexpr auto& steps_32 = steps_for<std::uint32_t>;
constexpr auto& steps_64 = steps_for<std::uint64_t>;

}  // namespace
}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::cpu {
ULPGATE_EXPORT_STEPS(radix_steps, RadixSteps<std::uint32_t>, RadixSteps<std::uint64_t>)
}  // namespace ulpgate::cpu
#endif
