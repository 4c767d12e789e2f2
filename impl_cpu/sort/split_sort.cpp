// Splits keys in two until a network can sort them. Where keys are spread evenly, the pivot is a
// point between their bounds, which is a binary digit; elsewhere it comes from a sample. A sample
// that splits badly is followed by a digit, so the work on a key is bounded by the key's width and
// the logarithm of their number. Highway includes this file once per target.
#include "impl_cpu/sort/split_sort.h"

#include <cmath>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl_cpu/sort/split_sort.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "impl_cpu/sort/radix_vectors.h"
#include "impl_cpu/sort/short_sort-inl.h"
#include "impl_cpu/sort/split-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace {

template <class Key>
class Splitter {
 public:
  Splitter(const WriteKeys<Key>& write, Worker<Key>& worker, std::size_t position)
      : write_(write), worker_(worker), position_(position) {}

  // `home` is where the keys belong among the others, and `stack` is the top of a pile of upper
  // sides that wait their turn. The keys are at one or the other, so one side of a split stays put.
  // NOLINTNEXTLINE(misc-no-recursion)
  void sort(std::span<Key> keys, Key* home, Key* stack, Bounds<Key> bounds, bool by_digit,
            bool was_lopsided) {
    while (!keys.empty()) {
      const std::size_t n = keys.size();
      if (are_sorted(keys)) return put(keys);
      const std::size_t copies = n > kShortestProbed ? copies_at_start(keys, keys[n / 2]) : 0;
      const bool is_common = copies >= kProbed / 3 && !was_lopsided;
      if (copies > 0 && !was_lopsided) by_digit = false;
      if (n <= kLongest && !is_common) {
        if (bounds.width() > kWidest) bounds = radix_steps<Key>().bounds_of(keys);
        if (bounds.width() <= kWidest) return put_sorted<kMostRows>(keys, bounds);
        by_digit = true;
      }
      if (by_digit && !was_lopsided && worker_.leaves &&
          worker_.leaves->sort(keys, bounds, kLongestDealt))
        return put(keys);
      const float share = share_below(n);
      const auto [pivot, is_heavy] = is_common  ? Pivot{keys[n / 2], true}
                                     : by_digit ? digit_at(share, bounds)
                                                : sampled_at(share, keys, bounds);
      const auto [below, above] = is_heavy
                                      ? split<true, Key>(keys, pivot, home, stack, worker_.ahead)
                                      : split<false, Key>(keys, pivot, home, stack, worker_.ahead);
      const float expected =
          static_cast<float>(pivot - bounds.lowest) / static_cast<float>(bounds.width());
      const bool is_even = std::abs(static_cast<float>(below) - expected * static_cast<float>(n)) <
                           static_cast<float>(n / 12);
      was_lopsided = !by_digit && std::max(below, above) > n - n / 8;
      by_digit = (is_even && !is_heavy) || was_lopsided;
      sort({home, below}, home, stack + above, {bounds.lowest, pivot - 1}, by_digit, was_lopsided);
      if (is_heavy) put_run(pivot, n - below - above);
      keys = {stack, above};
      home += n - above;
      bounds.lowest = pivot;
    }
  }

  void flush() {
    if (count_ == 0) return;
    write_(position_, std::span(sorted_).first(count_));
    position_ += std::exchange(count_, 0);
  }

 private:
  // Only AVX-512 has a minimum of 64-bit integers.
  static constexpr bool kAsDoubles = sizeof(Key) == 8 && kVectorBytes < 64;
  static constexpr Key kWidest = kAsDoubles ? static_cast<Key>(kWidestAsDoubles) : ~Key{0};
  template <std::size_t kRowCount>
  using Network = ShortSort<Key, std::conditional_t<kAsDoubles, double, Key>, kRowCount>;
  static constexpr std::size_t kMostRows = kVectorBytes > 16 ? 32 : 16;
  static constexpr std::size_t kLongest = Network<kMostRows>::kMost;
  static constexpr std::size_t kWidth = Network<kMostRows>::kWidth;
  // The widest vectors split faster than keys can be dealt.
  static constexpr std::size_t kLongestDealt = kVectorBytes == 64 ? 0 : kIdealLeaf<Key> * 3 / 2;
  static constexpr std::size_t kBatchOfOutput = 1024;

  struct Pivot {
    Key key;
    // It is so common that its copies are better counted than moved.
    bool is_heavy;
  };

  static constexpr std::size_t kProbed = 16;
  static constexpr std::size_t kShortestProbed = 8 * kWidth;
  static std::size_t copies_at_start(std::span<const Key> keys, Key key) {
    const hn::ScalableTag<Key> tag;
    std::size_t copies = 0;
    for (std::size_t i = 0; i < kProbed; i += hn::MaxLanes(tag))
      copies += hn::CountTrue(tag, hn::Eq(hn::LoadU(tag, &keys[i]), hn::Set(tag, key)));
    return copies;
  }

  // Keys in no order are found out in the first step.
  static bool are_sorted(std::span<const Key> keys) {
    constexpr std::size_t kStep = 4 * kWidth;
    if (keys.size() <= kStep) return false;
    const hn::ScalableTag<Key> tag;
    // These loads match the stores just made, so they need not wait for them.
    if (!hn::AllFalse(tag, hn::Lt(hn::LoadU(tag, &keys[kWidth]), hn::LoadU(tag, keys.data()))))
      return false;
    const auto rise_from = [tag](const Key* first) HWY_ATTR {
      auto falls = hn::FirstN(tag, 0);
      for (std::size_t i = 0; i < kStep; i += hn::MaxLanes(tag))
        falls = hn::Or(falls, hn::Lt(hn::LoadU(tag, first + i + 1), hn::LoadU(tag, first + i)));
      return hn::AllFalse(tag, falls);
    };
    const std::size_t last = keys.size() - 1 - kStep;
    for (std::size_t i = 0; i < last; i += kStep) {
      if (!rise_from(&keys[i])) return false;
    }
    return rise_from(&keys[last]);
  }

  void put(std::span<const Key> sorted) {
    flush();
    write_(position_, sorted);
    position_ += sorted.size();
  }

  // A network costs the same however full it is, so the lower side gets a whole number of them.
  static float share_below(std::size_t n) {
    constexpr float kFill = 0.92F;
    const std::size_t networks = (n + kLongest / 32 * 31 - 1) / (kLongest / 32 * 31);
    return std::clamp(static_cast<float>(networks / 2 * kLongest) * kFill / static_cast<float>(n),
                      0.25F, 0.75F);
  }

  static Pivot digit_at(float share, Bounds<Key> bounds) {
    return {bounds.lowest + static_cast<Key>(share * static_cast<float>(bounds.width())) + 1,
            false};
  }

  static Pivot sampled_at(float share, std::span<const Key> keys, Bounds<Key> bounds) {
    using Sampler = ShortSort<Key, Key, std::max<std::size_t>(2, 16 / kWidth)>;
    constexpr std::size_t kSamples = Sampler::kMost;
    std::array<Key, kSamples> sample;
    for (std::size_t i = 0; i < kSamples; ++i) sample[i] = keys[sampled_place(i, keys.size())];
    Sampler::sort(sample, bounds.highest, 0, sample.data());
    const auto rank = static_cast<std::size_t>(share * kSamples);
    return {sample[rank], sample[rank] == sample[rank - kSamples / 8] ||
                              sample[rank] == sample[rank + kSamples / 8]};
  }

  template <std::size_t kRowCount>
  void put_sorted(std::span<const Key> keys, Bounds<Key> bounds) {
    const std::size_t n = keys.size();
    Key* const to = &sorted_[count_];
    if constexpr (kRowCount > 2) {
      if (n <= Network<kRowCount / 2>::kMost) return put_sorted<kRowCount / 2>(keys, bounds);
    } else if (n < kWidth) {
      std::fill_n(to, kWidth, bounds.highest);
      std::ranges::copy(keys, to);
      keys = {to, kWidth};
    }
    Network<kRowCount>::sort(keys, bounds.highest,
                             static_cast<Key>(bounds.lowest - kLeastNormalDouble), to);
    count_ += n;
    if (count_ >= kBatchOfOutput) flush();
  }

  void put_run(Key key, std::size_t n) {
    const std::size_t first = std::min(n, kBatchOfOutput - count_);
    std::fill_n(&sorted_[count_], first, key);
    count_ += first;
    if (count_ < kBatchOfOutput) return;
    flush();
    n -= first;
    std::fill_n(sorted_.begin(), std::min(n, kBatchOfOutput), key);
    for (; n >= kBatchOfOutput; n -= kBatchOfOutput) {
      count_ = kBatchOfOutput;
      flush();
    }
    count_ = n;
  }

  const WriteKeys<Key>& write_;
  Worker<Key>& worker_;
  std::size_t position_;
  std::size_t count_ = 0;
  // A network writes past its keys, and one call of `write` for each would cost too much.
  alignas(64) std::array<Key, kBatchOfOutput + kLongest> sorted_;
};

template <class Key>
void sort_bucket(const Bucket<Key>& bucket, const WriteKeys<Key>& write, Worker<Key>& worker) {
  Splitter<Key> splitter(write, worker, bucket.position);
  splitter.sort(bucket.keys, bucket.keys.data(), bucket.spare.data(), bucket.bounds, false, false);
  splitter.flush();
}

template <class Key>
std::size_t split_in_two(std::span<const Key> keys, Key pivot, Key* low, Key* high,
                         Lookahead& ahead) {
  return split<false>(keys, pivot, low, high, ahead).below;
}

template <class Key>
SplitSteps<Key> steps_for() {
  return {Choice<Key>::kWidth, sort_bucket<Key>, split_in_two<Key>, sieve<Key>};
}

// Highway 1.0 cannot dispatch to a template.
constexpr auto& steps_32 = steps_for<std::uint32_t>;
constexpr auto& steps_64 = steps_for<std::uint64_t>;

}  // namespace
}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::cpu {

HWY_EXPORT(steps_32);
HWY_EXPORT(steps_64);

template <>
SplitSteps<std::uint32_t> split_steps() {
  return HWY_DYNAMIC_DISPATCH(steps_32)();
}
template <>
SplitSteps<std::uint64_t> split_steps() {
  return HWY_DYNAMIC_DISPATCH(steps_64)();
}

}  // namespace ulpgate::cpu
#endif
