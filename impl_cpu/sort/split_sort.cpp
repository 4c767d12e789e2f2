// Splits keys in two until a network can sort them. Where keys are spread evenly, the pivot is a
// point between their bounds, which is a binary digit; elsewhere it comes from a sample. A sample
// that splits badly is followed by a digit, so the work on a key is bounded by the key's width and
// the logarithm of their number. Highway includes this file once per target.
#include "impl_cpu/sort/split_sort.h"

#include <cmath>

#include "impl_cpu/sort/export_steps.h"
#include "impl_cpu/sort/sorted_output.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl_cpu/sort/split_sort.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "impl_cpu/sort/short_sort-inl.h"
#include "impl_cpu/sort/split-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace {

template <class Key>
class Splitter {
 public:
  static void sort(const Bucket<Key>& bucket, const WriteKeys<Key>& write, Worker<Key>& worker) {
    Splitter splitter(write, bucket.position, worker);
    splitter.sort_part(bucket.keys, bucket.keys.data(), bucket.spare.data(), bucket.bounds,
                       Spread::unknown);
    splitter.output_.flush();
  }

  static bool sort_if_short(std::span<const Key> x, Key* out, KeyCodec<Key> codec) {
    constexpr std::size_t kRowCount = 16;
    const std::size_t n = x.size();
    if (kAsDoubles || n > kRowCount * kWidth) return false;
    alignas(64) std::array<Key, kRowCount * kWidth> keys;
    for (std::size_t i = 0; i < n; ++i) keys[i] = codec.encode(x[i]);
    if (!are_sorted({keys.data(), n}))
      sort_by_network<kRowCount>({keys.data(), n}, {0, kWidest}, keys.data());
    for (std::size_t i = 0; i < n; ++i) out[i] = codec.decode(keys[i]);
    return true;
  }

 private:
  static constexpr std::size_t kWidth = kVectorBytes / sizeof(Key);
  static constexpr std::size_t kMostRows = kVectorBytes > 16 ? 32 : 16;
  static constexpr std::size_t kLongest = kMostRows * kWidth;
  // Only AVX-512 has a minimum of 64-bit integers.
  static constexpr bool kAsDoubles = sizeof(Key) == 8 && kVectorBytes < 64;
  static constexpr Key kWidest = kAsDoubles ? static_cast<Key>(kWidestAsDoubles) : ~Key{0};
  // The widest vectors split keys faster than they can be dealt.
  static constexpr std::size_t kLongestDealt = kVectorBytes == 64 ? 0 : kIdealLeaf<Key> * 3 / 2;

  // What the last split showed of how the keys lie between their bounds.
  enum class Spread : std::uint8_t { unknown, even, misleads_samples };

  struct Pivot {
    Key key;
    bool is_digit;
    // It is so common that its copies are better counted than moved.
    bool is_heavy;
  };

  Splitter(const WriteKeys<Key>& write, std::size_t position, Worker<Key>& worker)
      : worker_(worker), output_(write, position) {}

  // `home` is where the keys belong among the others, and `stack` is the top of a pile of upper
  // sides that wait their turn. The keys are at one or the other, so one side of a split stays put.
  // NOLINTNEXTLINE(misc-no-recursion)
  void sort_part(std::span<Key> keys, Key* home, Key* stack, Bounds<Key> bounds, Spread spread) {
    while (!keys.empty()) {
      const std::size_t n = keys.size();
      if (are_sorted(keys)) return output_.put(keys);
      const std::size_t copies = spread == Spread::misleads_samples ? 0 : copies_of_middle(keys);
      const bool middle_is_heavy = copies >= kProbed / 3;
      if (copies > 0) spread = Spread::unknown;
      if (n <= kLongest && !middle_is_heavy) {
        if (bounds.width() > kWidest) bounds = radix_steps<Key>().bounds_of(keys);
        if (bounds.width() <= kWidest) {
          sort_by_network<kMostRows>(keys, bounds, output_.room());
          return output_.keep(n);
        }
        spread = Spread::even;
      }
      if (spread == Spread::even && worker_.leaves &&
          worker_.leaves->sort(keys, bounds, kLongestDealt))
        return output_.put(keys);

      Pivot pivot{keys[n / 2], false, true};
      if (!middle_is_heavy)
        pivot =
            spread == Spread::unknown ? pivot_by_sample(keys, bounds) : pivot_by_digit(n, bounds);
      const Sides sides =
          (pivot.is_heavy ? split<true, Key> : split<false, Key>)(keys, pivot.key, home, stack,
                                                                  worker_.ahead);
      spread = spread_after(n, bounds, pivot, sides);
      sort_part({home, sides.below}, home, stack + sides.above, {bounds.lowest, pivot.key - 1},
                spread);
      output_.put_copies(pivot.key, n - sides.below - sides.above);
      keys = {stack, sides.above};
      home += n - sides.above;
      bounds.lowest = pivot.key;
    }
  }

  static Spread spread_after(std::size_t n, Bounds<Key> bounds, Pivot pivot, Sides sides) {
    if (!pivot.is_digit && std::max(sides.below, sides.above) > n - n / 8)
      return Spread::misleads_samples;
    const float share = static_cast<float>(sides.below) / static_cast<float>(n);
    const float if_even =
        static_cast<float>(pivot.key - bounds.lowest) / static_cast<float>(bounds.width());
    return !pivot.is_heavy && std::abs(share - if_even) < 0.08F ? Spread::even : Spread::unknown;
  }

  // Keys in no order are found out at once.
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

  static constexpr std::size_t kProbed = 16;
  // Among the first kProbed. For so few keys as 8 vectors hold, a network is quickest anyway.
  static std::size_t copies_of_middle(std::span<const Key> keys) {
    if (keys.size() <= std::max(8 * kWidth, 2 * kProbed)) return 0;
    const hn::ScalableTag<Key> tag;
    std::size_t copies = 0;
    for (std::size_t i = 0; i < kProbed; i += hn::MaxLanes(tag))
      copies +=
          hn::CountTrue(tag, hn::Eq(hn::LoadU(tag, &keys[i]), hn::Set(tag, keys[keys.size() / 2])));
    return copies;
  }

  // A network costs the same however full it is, so the lower side is to fill a whole number of
  // them.
  static float share_below(std::size_t n) {
    constexpr std::size_t kNearlyFull = kLongest - kLongest / 32;
    const std::size_t networks = (n + kNearlyFull - 1) / kNearlyFull / 2;
    return std::clamp(0.92F * static_cast<float>(networks * kLongest) / static_cast<float>(n),
                      0.25F, 0.75F);
  }

  static Pivot pivot_by_digit(std::size_t n, Bounds<Key> bounds) {
    const auto offset = static_cast<Key>(share_below(n) * static_cast<float>(bounds.width()));
    return {bounds.lowest + offset + 1, true, false};
  }

  static Pivot pivot_by_sample(std::span<const Key> keys, Bounds<Key> bounds) {
    using Sampler = ShortSort<Key, Key, std::max<std::size_t>(2, 16 / kWidth)>;
    constexpr std::size_t kSamples = Sampler::kMost;
    std::array<Key, kSamples> sample;
    for (std::size_t i = 0; i < kSamples; ++i) sample[i] = keys[sampled_place(i, keys.size())];
    Sampler::sort(sample, bounds.highest, 0, sample.data());
    const auto rank = static_cast<std::size_t>(share_below(keys.size()) * kSamples);
    const Key key = sample[rank];
    return {key, false, key == sample[rank - kSamples / 8] || key == sample[rank + kSamples / 8]};
  }

  // `to` has room for all the rows, and may be where the keys are.
  template <std::size_t kRowCount>
  static void sort_by_network(std::span<const Key> keys, Bounds<Key> bounds, Key* to) {
    const std::size_t n = keys.size();
    if constexpr (kRowCount > 2) {
      if (n <= kRowCount / 2 * kWidth) return sort_by_network<kRowCount / 2>(keys, bounds, to);
    } else if (n < kWidth) {
      std::memmove(to, keys.data(), keys.size_bytes());
      std::fill(to + n, to + kWidth, bounds.highest);
      keys = {to, kWidth};
    }
    const auto offset = static_cast<Key>(bounds.lowest - kLeastNormalDouble);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    // Intel's cores run a three-way xor beside a minimum, as they cannot a maximum. AMD's can, and
    // would only wait for it.
    if (__builtin_cpu_is("intel"))
      return ShortSort<Key, Key, kRowCount, true>::sort(keys, bounds.highest, offset, to);
#endif
    ShortSort<Key, std::conditional_t<kAsDoubles, double, Key>, kRowCount>::sort(
        keys, bounds.highest, offset, to);
  }

  Worker<Key>& worker_;
  SortedOutput<Key, kLongest> output_;
};

template <class Key>
std::size_t split_in_two(std::span<const Key> keys, Key pivot, Key* low, Key* high,
                         Lookahead& ahead) {
  return split<false>(keys, pivot, low, high, ahead).below;
}

template <class Key>
SplitSteps<Key> steps_for() {
  return {Choice<Key>::kWidth, Splitter<Key>::sort, Splitter<Key>::sort_if_short, split_in_two<Key>,
          sieve<Key>};
}

constexpr auto& steps_32 = steps_for<std::uint32_t>;
constexpr auto& steps_64 = steps_for<std::uint64_t>;

}  // namespace
}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::cpu {
ULPGATE_EXPORT_STEPS(split_steps, SplitSteps<std::uint32_t>, SplitSteps<std::uint64_t>)
}  // namespace ulpgate::cpu
#endif
