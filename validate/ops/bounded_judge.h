// The judge of an output that may lie anywhere in an interval around each exact value.
#pragma once

#include <concepts>
#include <memory>

#include "validate/judge.h"
#include "validate/numbers/float_format.h"

namespace ulpgate {

struct Measure {
  bool is_inside = false;
  // In any unit that is the same for all elements. An estimate will do.
  double error = 0;
};

template <class Bound>
concept IsBound = requires(const Bound bound, std::size_t i, std::uint64_t bits, Ftz ftz) {
  { bound.measure(i, bits) } -> std::same_as<Measure>;
  // Whether `bits` are an answer once FTZ has had its say.
  { bound.allows_flushed(i, bits) } -> std::same_as<bool>;
  // Asked only of the element that measures worst.
  { bound.error_in_ulps(i, bits) } -> std::same_as<double>;
  // Whether such an answer still counts toward the greatest error.
  { Bound::kFlushesAreErrors } -> std::convertible_to<bool>;
  { bound.nearest(i) } -> std::same_as<std::uint64_t>;
  // The part of the input that explains the element.
  { bound.explain(i, ftz) } -> std::same_as<std::string>;
};

template <IsBound Bound>
class BoundedJudge final : public Judge {
 public:
  BoundedJudge(Dtype dtype, std::size_t n, Bound bound)
      : dtype_(dtype), n_(n), bound_(std::move(bound)) {}

  [[nodiscard]] Findings judge(ArrayView output, Ftz ftz) const override {
    std::vector<Block> blocks(n_ / kBlockLength + 1);
    for_each_block(n_, [&](std::size_t begin, std::size_t end) {
      blocks[begin / kBlockLength] = judge_block(output, begin, end, ftz);
    });
    Findings findings;
    const Block* worst = blocks.data();
    for (const Block& block : blocks) {
      findings.add(block.findings);
      if (block.worst_error > worst->worst_error) worst = &block;
    }
    findings.max_err_ulp =
        worst->worst_error < 0
            ? 0
            : bound_.error_in_ulps(worst->worst_index, output[worst->worst_index]);
    findings.worst_index = worst->worst_index;
    if constexpr (requires { Bound::advice(0.0); }) {
      if (findings.first) findings.first->input += Bound::advice(*findings.max_err_ulp);
    }
    return findings;
  }

  [[nodiscard]] Array reference() const override {
    return Array::tabulate(dtype_, n_, [&](std::size_t i) { return bound_.nearest(i); });
  }

 private:
  struct Block {
    Findings findings{.flushed = 0};
    double worst_error = -1;
    std::size_t worst_index = 0;
  };

  [[nodiscard]] Block judge_block(ArrayView output, std::size_t begin, std::size_t end,
                                  Ftz ftz) const {
    Block block;
    for (std::size_t i = begin; i < end; ++i) {
      const std::uint64_t bits = output[i];
      const Measure measure = bound_.measure(i, bits);
      const bool is_flushed =
          !measure.is_inside && ftz == Ftz::on && bound_.allows_flushed(i, bits);
      // A loose bound has room for a flush to zero, which is no error there either.
      const auto may_be_flushed = [&] {
        return is_flushed || (ftz == Ftz::on && format_of(dtype_).magnitude(bits) == 0 &&
                              bound_.allows_flushed(i, bits));
      };
      if (measure.error > block.worst_error && (Bound::kFlushesAreErrors || !may_be_flushed())) {
        block.worst_error = measure.error;
        block.worst_index = i;
      }
      if (is_flushed) {
        ++*block.findings.flushed;
      } else if (!measure.is_inside) {
        block.findings.add_mismatch(i, [&] {
          return Counterexample{i, bits, bound_.nearest(i), bound_.explain(i, ftz)};
        });
      }
    }
    return block;
  }

  Dtype dtype_;
  std::size_t n_;
  Bound bound_;
};

template <IsBound Bound>
std::unique_ptr<Judge> make_bounded_judge(Dtype dtype, std::size_t n, Bound bound) {
  return std::make_unique<BoundedJudge<Bound>>(dtype, n, std::move(bound));
}

}  // namespace ulpgate
