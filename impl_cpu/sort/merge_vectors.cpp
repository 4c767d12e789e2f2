// Merging 16 keys at a step. The least 16 of two runs are the lane-wise minima of one's first 16
// and the other's first 16 reversed. Counting who won says how far each run moves on, so the next
// step need not wait for the minima, a bitonic sequence, to be sorted.
// Highway includes this file once per target, and then calls the best copy.
#include "impl_cpu/sort/merge_vectors.h"

#include <algorithm>
#include <functional>
#include <limits>

#include "impl_cpu/sort/export_steps.h"
#include "impl_cpu/sort/merge_sort.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl_cpu/sort/merge_vectors.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "impl_cpu/sort/network-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace {

#if HWY_TARGET != HWY_SCALAR

constexpr std::size_t kFirstWidth = kRows;

// Each lane becomes a run.
template <class Key>
HWY_INLINE void sort_group(Key* keys) {
  using Tag = NetworkTag<Key>;
  Vectors<Tag> rows;
#pragma GCC unroll 16
  for (std::size_t row = 0; row < kRows; ++row)
    rows[row] = hn::LoadU(Tag(), keys + row * kLanes<Tag>);
  sort_columns(rows);
  transpose_squares(Tag(), rows);
#pragma GCC unroll 8
  for (std::size_t column = 0; column < kLanes<Tag>; ++column)
    store_column(Tag(), rows, column, keys + column * kRows);
}

template <class Key>
void make_runs(std::span<Key> keys) {
  constexpr std::size_t kColumns = kLanes<NetworkTag<Key>>;
  std::array<Key, kRows * kColumns> padded;
  for (std::size_t begin = 0; begin < keys.size(); begin += padded.size()) {
    const std::size_t left = keys.size() - begin;
    const bool is_short = left < padded.size();
    if (is_short) {
      padded.fill(std::numeric_limits<Key>::max());
      for (std::size_t i = 0; i < left; ++i)
        padded[i % kRows * kColumns + i / kRows] = keys[begin + i];
    }
    sort_group(is_short ? padded.data() : &keys[begin]);
    if (is_short) std::copy_n(padded.begin(), left, &keys[begin]);
  }
}

template <class Tag>
constexpr std::size_t kWindowSize = kRows / kLanes<Tag>;
template <class Tag>
using Window = Vectors<Tag, kWindowSize<Tag>>;

// Two vectors at a time, so that each comparison is of whole vectors and none is wasted.
template <class Tag>
HWY_INLINE void sort_bitonic(Tag tag, Window<Tag>& window) {
#pragma GCC unroll 4
  for (std::size_t gap = kWindowSize<Tag> / 2; gap > 0; gap /= 2) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kWindowSize<Tag>; ++i) {
      if ((i & gap) == 0) order(window[i], window[i + gap]);
    }
  }
#pragma GCC unroll 4
  for (std::size_t i = 0; i < kWindowSize<Tag>; i += 2) {
    auto& a = window[i];
    auto& b = window[i + 1];
    trade_blocks(tag, a, b);
    if constexpr (kLanes<Tag> != kBlockLanes<Tag>) order(a, b);
#pragma GCC unroll 2
    for (std::size_t gap = kBlockLanes<Tag> / 2; gap > 0; gap /= 2) {
      interleave(tag, a, b);
      order(a, b);
    }
    interleave(tag, a, b);
    trade_blocks(tag, a, b);
  }
}

// Stores the least or the greatest 16 of the 16 keys at each of `left` and `right`. Returns how
// many of them were `left`'s, which wins ties for the least and loses them for the greatest.
template <bool kGreatest, class Key>
HWY_INLINE std::size_t merge_step(const Key* left, const Key* right, Key* to) {
  using Tag = NetworkTag<Key>;
  const Tag tag;
  Window<Tag> window;
  std::size_t left_greater = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < kWindowSize<Tag>; ++i) {
    const auto a = hn::LoadU(tag, left + i * kLanes<Tag>);
    const auto b = hn::Reverse(tag, hn::LoadU(tag, right + kRows - (i + 1) * kLanes<Tag>));
    const auto is_greater = hn::Gt(a, b);
    left_greater += hn::CountTrue(tag, is_greater);
    window[i] = kGreatest ? hn::IfThenElse(is_greater, a, b) : hn::IfThenElse(is_greater, b, a);
  }
  sort_bitonic(tag, window);
#pragma GCC unroll 8
  for (std::size_t i = 0; i < kWindowSize<Tag>; ++i)
    hn::StoreU(window[i], tag, to + i * kLanes<Tag>);
  return kGreatest ? left_greater : kRows - left_greater;
}

// For when `few` has less than a window.
template <class Key>
HWY_NOINLINE void merge_in_few(std::span<const Key> few, std::span<const Key> many, Key* out) {
  for (const Key key : few) {
    const auto before = std::ranges::lower_bound(many, key);
    out = std::copy(many.begin(), before, out);
    *out++ = key;
    many = {before, many.end()};
  }
  std::ranges::copy(many, out);
}

// Each step waits for the one before it, so working from both ends at once doubles the pace. In as
// many keys as the shorter run has, neither end can run off a run.
template <class Key>
HWY_INLINE void merge_runs(std::span<const Key> left, std::span<const Key> right, Key* out) {
  const Key* l = left.data();
  const Key* r = right.data();
  const Key* l_end = l + left.size();
  const Key* r_end = r + right.size();
  Key* out_end = out + left.size() + right.size();
  while (auto steps = static_cast<std::size_t>(std::min(l_end - l, r_end - r)) / kRows) {
    for (; steps > 0; --steps, out += kRows) {
      const std::size_t least = merge_step<false>(l, r, out);
      l += least;
      r += kRows - least;
      out_end -= kRows;
      const std::size_t greatest = merge_step<true>(l_end - kRows, r_end - kRows, out_end);
      l_end -= greatest;
      r_end -= kRows - greatest;
    }
  }
  if (out == out_end) return;
  left = {l, l_end};
  right = {r, r_end};
  left.size() < right.size() ? merge_in_few(left, right, out) : merge_in_few(right, left, out);
}

#else

constexpr std::size_t kFirstWidth = 1;

template <class Key>
void make_runs(std::span<Key> /*keys*/) {}

template <class Key>
void merge_runs(std::span<const Key> left, std::span<const Key> right, Key* out) {
  merge(left, right, out, std::less<>());
}

#endif

template <class Key>
void merge_all_pairs(std::span<const Key> from, Key* to, std::size_t width) {
  for (std::size_t begin = 0; begin < from.size(); begin += 2 * width) {
    const auto pair = from.subspan(begin, std::min(2 * width, from.size() - begin));
    const std::size_t middle = std::min(width, pair.size());
    merge_runs(pair.first(middle), pair.subspan(middle), to + begin);
  }
}

template <class Key>
void merge_two(std::span<const Key> left, std::span<const Key> right, Key* out) {
  merge_runs(left, right, out);
}

template <class Key>
MergeSteps<Key> steps_for() {
  return {kFirstWidth, make_runs<Key>, merge_two<Key>, merge_all_pairs<Key>};
}

constexpr auto& steps_32 = steps_for<std::int32_t>;
constexpr auto& steps_64 = steps_for<std::int64_t>;

}  // namespace
}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::cpu {
ULPGATE_EXPORT_STEPS(merge_steps, MergeSteps<std::int32_t>, MergeSteps<std::int64_t>)
}  // namespace ulpgate::cpu
#endif
