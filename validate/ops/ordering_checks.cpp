#include "validate/ops/ordering_checks.h"

#include <atomic>

#include "validate/numbers/rank.h"

namespace ulpgate {

bool is_sort_of(ArrayView x, ArrayView output, Ordering ordering) {
  std::atomic<std::uint64_t> descents = 0;
  std::atomic<std::uint64_t> imbalance = 0;
  with_format_of(x.dtype(), [&]<FloatFormat kFormat> {
    constexpr std::size_t kWidth = kFormat.width();
    for_each_block(x.size(), [&](std::size_t begin, std::size_t end) {
      // Without it, the hash of +0 would be 0.
      constexpr std::uint64_t kOffset = 0x9e37'79b9'7f4a'7c15;
      std::uint64_t fell = 0;
      std::uint64_t sum = 0;
      std::int64_t last = rank_of(kFormat, output.at<kWidth>(begin == 0 ? 0 : begin - 1), ordering);
      for (std::size_t i = begin; i < end; ++i) {
        const std::int64_t rank = rank_of(kFormat, output.at<kWidth>(i), ordering);
        fell += static_cast<std::uint64_t>(rank < std::exchange(last, rank));
        sum += scramble(x.at<kWidth>(i) + kOffset) - scramble(output.at<kWidth>(i) + kOffset);
      }
      descents += fell;
      imbalance += sum;
    });
  });
  return descents == 0 && imbalance == 0;
}

// Pairs of rank and index that only rise are distinct, so indices within bounds are a permutation.
bool is_argsort_of(ArrayView x, ArrayView indices, Ordering ordering) {
  std::atomic<bool> is_right = true;
  with_format_of(x.dtype(), [&]<FloatFormat kFormat> {
    for_each_block(x.size(), [&](std::size_t begin, std::size_t end) {
      std::pair<std::int64_t, std::int64_t> last{std::numeric_limits<std::int64_t>::min(), -1};
      for (std::size_t i = begin == 0 ? 0 : begin - 1; i < end; ++i) {
        const std::uint64_t index = indices.at<sizeof(std::uint32_t)>(i);
        if (index >= x.size()) return is_right.store(false);
        const decltype(last) place{rank_of(kFormat, x.at<kFormat.width()>(index), ordering), index};
        if (place <= std::exchange(last, place)) return is_right.store(false);
      }
    });
  });
  return is_right;
}

}  // namespace ulpgate
