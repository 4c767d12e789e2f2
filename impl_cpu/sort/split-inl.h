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
#include <utility>

#include "impl_cpu/sort/choice-inl.h"
#include "impl_cpu/sort/split_sort.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {

struct Sides {
  std::size_t below;
  std::size_t above;
};

// As SplitSteps describes it, but with kDropsPivot the keys that equal the pivot go nowhere.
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
      below += static_cast<std::size_t>(key < pivot);
      next_high += static_cast<std::size_t>(kDropsPivot ? key > pivot : key >= pivot);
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
    if (n > (8 << 10) / sizeof(Key)) {
      constexpr std::size_t kLine = kLineBytes / sizeof(Key);
      Lookahead::Cursor cursor = ahead.cursor;
      for (; end - from >= static_cast<std::ptrdiff_t>(4 * kWidth); from += 4 * kWidth) {
        // A load that followed a store might wait to learn where that goes.
        const std::array vectors{hn::LoadU(tag, from), hn::LoadU(tag, from + kWidth),
                                 hn::LoadU(tag, from + 2 * kWidth),
                                 hn::LoadU(tag, from + 3 * kWidth)};
        // Beyond the first cache, stores would otherwise wait for their lines one by one.
        for (std::size_t i = 0; i < 2 * kWidth; i += kLine) {
          ahead.fetch_a_line(cursor);
          __builtin_prefetch(low + below + 8 * kWidth + i, 1);
          __builtin_prefetch(next_high + 8 * kWidth + i, 1);
          __builtin_prefetch(from + 16 * kWidth + 2 * i);
          __builtin_prefetch(from + 16 * kWidth + 2 * i + kLine);
        }
#pragma GCC unroll 4
        for (const auto& vector : vectors) put(vector);
      }
      ahead.cursor = cursor;
    }
#pragma GCC unroll 1
    for (; from != end; from += kWidth) put(hn::LoadU(tag, from));
  }
  return {below, static_cast<std::size_t>(next_high - high)};
}

// As SplitSteps describes it.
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
    const auto all_of = [&](std::size_t vector) HWY_ATTR {
      return Choice<Key>(hn::LoadU(tag, &keys[i + vector * kWidth]), hn::FirstN(tag, kWidth));
    };
    std::array<Choice<Key>, kAtOnce> choices{all_of(0), all_of(1), all_of(2), all_of(3)};
    prefetch_ahead(&keys[i], kAtOnce * kWidth * sizeof(Key));
    for (std::size_t j = 0; j < values.size(); ++j) {
      auto tally = hn::Load(tag, &survivors[j * kWidth]);
#pragma GCC unroll 4
      for (Choice<Key>& choice : choices) choice.strike(values[j], tally);
      hn::Store(tally, tag, &survivors[j * kWidth]);
    }
#pragma GCC unroll 4
    for (const Choice<Key>& choice : choices) {
      choice.template store<true>(rest + left);
      left += choice.count();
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
