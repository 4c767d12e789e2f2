// The operations `minimum` and `maximum`, as IEEE 754-2019 has them.
#include "core/text.h"
#include "ulpgate/exact.h"
#include "validate/numbers/rank.h"
#include "validate/ops/elementwise.h"

namespace ulpgate {
namespace {

// Gives both operands the output's value wherever `follows` holds, which makes that element right.
template <bool (*follows)(FloatFormat, std::uint64_t x, std::uint64_t y, std::uint64_t out)>
std::optional<Answer> without_pairs_that(const Answer& answer) {
  const FloatFormat format = format_of(answer.out.dtype);
  const ArrayView out = answer.out.view();
  const Views pair = views_of(answer.instance.inputs);
  Answer read = answer;
  for (Array& operand : read.instance.inputs) {
    operand = Array::generate(out.dtype(), out.size(), [&](std::size_t i) {
      return follows(format, pair[0][i], pair[1][i], out[i]) ? out[i] : operand.view()[i];
    });
  }
  // Even if nothing changed, since flushing may yet make two zeros of a pair.
  return read;
}

bool skip_a_nan(FloatFormat format, std::uint64_t x, std::uint64_t y, std::uint64_t out) {
  return format.is_nan(x) != format.is_nan(y) && out == (format.is_nan(x) ? y : x);
}

bool mix_zeros(FloatFormat format, std::uint64_t x, std::uint64_t y, std::uint64_t out) {
  return x != y && format.magnitude(x | y | out) == 0;
}

class MinimumOperation final : public ElementwiseOperation {
 public:
  // It gives the operand that comes first in `direction`.
  MinimumOperation(Declaration declaration, Direction direction)
      : ElementwiseOperation(std::move(declaration), hard_comparisons), direction_(direction) {}

  [[nodiscard]] std::vector<Problem> preset(Preset preset) const override {
    std::vector<Problem> problems{
        entry({direction_ == Direction::asc ? Dtype::f32 : Dtype::bf16}, "bits", 14)};
    if (preset == Preset::quick) return problems;
    for (const Types each : types) problems.push_back(entry(each, "normal", 16));
    problems.push_back(entry({Dtype::f32}, "normal", 24));
    return problems;
  }

  [[nodiscard]] std::vector<Problem> largest_problems() const override {
    return {entry({Dtype::f32}, "normal", 26)};
  }

  [[nodiscard]] Judges make_judges(const Problem& problem,
                                   const Operands& operands) const override {
    const ArrayView xs = operands[0].values;
    const ArrayView ys = operands[1].values;
    const bool least = direction_ == Direction::asc;
    return judges(make_exact_judge(
        operands, with_format_of(xs.dtype(), [&]<FloatFormat kFormat> {
          return Array::tabulate(xs.dtype(), problem.n, [xs, ys, least](std::size_t i) {
            const std::uint64_t x = xs.at<kFormat.width()>(i);
            const std::uint64_t y = ys.at<kFormat.width()>(i);
            if (kFormat.is_nan(x) || kFormat.is_nan(y)) return kFormat.quiet_nan();
            const bool is_less =
                rank_of(kFormat, x, {Order::total}) < rank_of(kFormat, y, {Order::total});
            return is_less == least ? x : y;
          });
        })));
  }

  [[nodiscard]] Readings readings() const override {
    return {{Convention::skips_nan, without_pairs_that<skip_a_nan>},
            {Convention::flush, with_flushed_keys},
            {Convention::either_zero, without_pairs_that<mix_zeros>}};
  }

 private:
  Direction direction_;
};

const OperationRegistration minimum_operation{
    95, std::make_unique<MinimumOperation>(declare<Minimum>(2), Direction::asc)};
const OperationRegistration maximum_operation{
    96, std::make_unique<MinimumOperation>(declare<Maximum>(2), Direction::desc)};

}  // namespace
}  // namespace ulpgate
