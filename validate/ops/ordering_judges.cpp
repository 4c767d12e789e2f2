#include "validate/ops/ordering_judges.h"

#include <algorithm>
#include <future>
#include <utility>

#include "validate/numbers/rank.h"

namespace ulpgate {
namespace {

using Ranked = std::pair<std::int64_t, std::uint64_t>;

// Splits at the median, which takes no second array as merging would.
void sort_on_threads(std::span<Ranked> items, std::size_t threads) {  // NOLINT(misc-no-recursion)
  if (threads == 1) return std::sort(items.begin(), items.end());
  const std::span<Ranked> lower = items.first(items.size() / 2);
  std::nth_element(items.begin(), items.begin() + std::ssize(lower), items.end());
  std::future<void> helper = std::async(sort_on_threads, lower, threads / 2);
  sort_on_threads(items.subspan(lower.size()), threads - threads / 2);
  helper.get();
}

// Sorts `payload(i)` by the rank of x[i], and ties by the payload.
template <class Payload>
Array sort_by_rank(ArrayView x, Ordering ordering, Dtype payload_type, Payload payload) {
  const FloatFormat format = format_of(x.dtype());
  std::vector<Ranked> ranked(x.size());
  for_each_block(x.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      ranked[i] = {rank_of(format, x[i], ordering), payload(i)};
  });
  sort_on_threads(ranked, helpful_threads(x.size()));
  return Array::tabulate(payload_type, x.size(), [&](std::size_t i) { return ranked[i].second; });
}

struct Stretch {
  std::size_t begin;
  std::size_t end;
};

class SortJudge final : public Judge {
 public:
  SortJudge(Operand x, Ordering ordering) : x_(x), sorted_(sorted_values(x.values, ordering)) {
    if (ordering.order == Order::total) return;
    const FloatFormat format = format_of(sorted_.dtype);
    const ArrayView sorted = sorted_.view();
    for (std::size_t begin = 0, end = 0; begin < sorted.size(); begin = end) {
      const std::int64_t rank = rank_of(format, sorted[begin], ordering);
      while (end < sorted.size() && rank_of(format, sorted[end], ordering) == rank) ++end;
      if (sorted[begin] != sorted[end - 1]) mixed_ties_.push_back({begin, end});
    }
  }

  [[nodiscard]] Findings judge(ArrayView output, Ftz /*ftz*/) const override {
    Findings findings;
    if (same_bytes(output.bytes(), sorted_.bytes)) return findings;
    std::size_t done = 0;
    for (const Stretch ties : mixed_ties_) {
      compare_in_place(output, {done, ties.begin}, findings);
      compare_in_any_order(output, ties, findings);
      done = ties.end;
    }
    compare_in_place(output, {done, output.size()}, findings);
    return findings;
  }

  [[nodiscard]] Array reference() const override { return sorted_; }

 private:
  void compare_in_place(ArrayView output, Stretch stretch, Findings& findings) const {
    const ArrayView sorted = sorted_.view();
    for (std::size_t i = stretch.begin; i < stretch.end; ++i) {
      if (output[i] == sorted[i]) continue;
      findings.add_mismatch(i, [&] { return counterexample(i, output[i], sorted[i]); });
    }
  }

  // Each output element uses up one expected element with the same bits.
  void compare_in_any_order(ArrayView output, Stretch ties, Findings& findings) const {
    const ArrayView sorted = sorted_.view();
    std::vector<std::uint64_t> patterns;
    std::vector<std::uint64_t> unused;
    for (std::size_t i = ties.begin; i < ties.end; ++i) {
      if (patterns.empty() || patterns.back() != sorted[i]) {
        patterns.push_back(sorted[i]);
        unused.push_back(0);
      }
      ++unused.back();
    }

    std::optional<std::size_t> first_stray;
    for (std::size_t i = ties.begin; i < ties.end; ++i) {
      const auto slot = static_cast<std::size_t>(
          std::lower_bound(patterns.begin(), patterns.end(), output[i]) - patterns.begin());
      if (slot < patterns.size() && patterns[slot] == output[i] && unused[slot] > 0) {
        --unused[slot];
      } else if (first_stray) {
        ++findings.mismatches;
      } else {
        first_stray = i;
      }
    }
    if (!first_stray) return;

    std::size_t lost = 0;
    while (unused[lost] == 0) ++lost;
    findings.add_mismatch(*first_stray, [&] {
      return counterexample(*first_stray, output[*first_stray], patterns[lost]);
    });
  }

  [[nodiscard]] Counterexample counterexample(std::size_t index, std::uint64_t actual,
                                              std::uint64_t expected) const {
    std::size_t source = 0;
    while (x_.values[source] != expected) ++source;
    return {index, actual, expected, element_text(x_, source)};
  }

  Operand x_;
  Array sorted_;
  // Runs of tied values that differ in their bits: the zeros and the NaNs under `numeric`.
  std::vector<Stretch> mixed_ties_;
};

class ArgsortJudge final : public Judge {
 public:
  ArgsortJudge(Operand x, Ordering ordering) : x_(x), order_(stable_order(x.values, ordering)) {}

  [[nodiscard]] Findings judge(ArrayView output, Ftz /*ftz*/) const override {
    const ArrayView order = order_.view();
    return compare_exactly(output, order, [&](std::size_t i) {
      const std::string expected = element_text(x_, order[i]);
      return output[i] < x_.values.size() ? element_text(x_, output[i]) + ", " + expected
                                          : expected;
    });
  }

  [[nodiscard]] Array reference() const override { return order_; }

 private:
  Operand x_;
  Array order_;
};

}  // namespace

Array stable_order(ArrayView x, Ordering ordering) {
  return sort_by_rank(x, ordering, Dtype::u32, [](std::size_t i) { return i; });
}

Array sorted_values(ArrayView x, Ordering ordering) {
  return sort_by_rank(x, ordering, x.dtype(), [x](std::size_t i) { return x[i]; });
}

std::unique_ptr<Judge> make_sort_judge(Operand x, Ordering ordering) {
  return std::make_unique<SortJudge>(x, ordering);
}

std::unique_ptr<Judge> make_argsort_judge(Operand x, Ordering ordering) {
  return std::make_unique<ArgsortJudge>(x, ordering);
}

}  // namespace ulpgate
