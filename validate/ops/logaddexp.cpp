// The operation `logaddexp`: log(e^x + e^y), within an ulp or 2^-20, whichever is larger.
#include <cmath>
#include <limits>

#include "core/text.h"
#include "validate/numbers/float_format.h"
#include "validate/ops/elementwise.h"
#include "validate/ops/operand_pairs.h"

namespace ulpgate {
namespace {

constexpr double kLeastTolerance = 0x1p-20;

std::vector<double> every_value(FloatFormat format) {
  std::vector<double> values(format.all_bits() + 1);
  for (std::size_t bits = 0; bits < values.size(); ++bits) values[bits] = format.to_double(bits);
  return values;
}

const std::vector<double>& values_of(Dtype dtype) {
  static const std::vector<double> of_f16 = every_value(kF16);
  static const std::vector<double> of_bf16 = every_value(kBf16);
  return dtype == Dtype::f16 ? of_f16 : of_bf16;
}

// The result is the greater operand plus a tail of at most log 2. They are kept apart, since the
// sum would lose a small tail, and with it which side of the greater operand the result lies on.
double tail_of(double x, double y) {
  if (!std::isfinite(x) || !std::isfinite(y)) return 0;
  constexpr double kFaintest = 0x1p-900;
  const double gap = std::abs(x - y);
  return gap > 600 ? kFaintest : std::log1p(std::exp(-gap));
}

class LogaddexpJudge final : public Judge {
 public:
  explicit LogaddexpJudge(Operands operands)
      : operands_(operands),
        format_(format_of(operands.x.dtype())),
        values_(values_of(operands.x.dtype())),
        tails_(operands.x.size()) {
    for_each_block(tails_.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        tails_[i] = tail_of(values_[operands.x[i]], values_[operands.y[i]]);
      }
    });
  }

  [[nodiscard]] Findings judge(ArrayView output, Ftz ftz) const override {
    Findings findings{.max_err_ulp = 0, .flushed = 0};
    for (std::size_t i = 0; i < tails_.size(); ++i) {
      const double actual = values_[output[i]];
      if (is_right(actual, greater(i), tails_[i], *findings.max_err_ulp)) continue;
      // Elsewhere the tolerance is far wider than what a flush can change.
      if (ftz == Ftz::on && actual == 0 && tails_[i] == 0 && format_.is_subnormal(nearest(i))) {
        ++*findings.flushed;
        continue;
      }
      findings.add_mismatch(i, [&] {
        return Counterexample{i, output[i], nearest(i), operands_text(operands_, i)};
      });
    }
    return findings;
  }

  [[nodiscard]] Array reference() const override {
    return Array::tabulate(operands_.x.dtype(), tails_.size(),
                           [&](std::size_t i) { return nearest(i); });
  }

 private:
  // NaN if either operand is.
  [[nodiscard]] double greater(std::size_t i) const {
    const double x = values_[operands_.x[i]];
    const double y = values_[operands_.y[i]];
    return std::isnan(y) || y > x ? y : x;
  }

  [[nodiscard]] std::uint64_t nearest(std::size_t i) const {
    return format_.from_double(greater(i) + tails_[i]);
  }

  [[nodiscard]] double tolerance_at(double high, double tail) const {
    auto magnitude = std::bit_cast<std::uint64_t>(std::abs(high + tail));
    // Just above a negative power of two, the ulp is already that of the binade below.
    if (high < 0 && high + tail == high) --magnitude;
    const auto binade = std::bit_cast<double>(magnitude & kF64.infinity());
    return std::max(binade * epsilon_, kLeastTolerance);
  }

  // Raises `worst` to this element's error, in tolerances.
  bool is_right(double actual, double high, double tail, double& worst) const {
    if (tail == 0) return std::isnan(high) ? std::isnan(actual) : actual == high;
    const double tolerance = tolerance_at(high, tail);
    const double offset = actual - high;
    const double error =
        std::isnan(offset) ? std::numeric_limits<double>::infinity() : std::abs(offset - tail);
    if (error > worst * tolerance) worst = error / tolerance;
    return offset - tolerance <= tail && tail <= offset + tolerance;
  }

  Operands operands_;
  FloatFormat format_;
  double epsilon_ = std::ldexp(1.0, -format_.fraction_bits);
  const std::vector<double>& values_;
  // Zero exactly where an operand is not finite, and the result is a limit.
  std::vector<double> tails_;
};

class LogaddexpOperation final : public ElementwiseOperation {
 public:
  LogaddexpOperation() : ElementwiseOperation(Logaddexp{}, 2) {}

  [[nodiscard]] std::vector<Problem> preset(Preset preset) const override {
    std::vector<Problem> problems{entry({Dtype::bf16}, "normal", 16)};
    if (preset == Preset::quick) return problems;
    const Axes all = axes();
    for (const Types types : all.types) {
      for (const std::string& input : all.input.all) add_once(problems, entry(types, input, 16));
    }
    return problems;
  }

  [[nodiscard]] std::vector<Problem> gpu_preset(Preset preset) const override {
    if (preset == Preset::quick) return {};
    return {entry({Dtype::bf16}, "normal", 26)};
  }

  [[nodiscard]] std::uint64_t working_bytes(const Problem& problem) const override {
    return problem.n * sizeof(double);
  }

  [[nodiscard]] std::vector<Instance> corpus(const Problem& kind) const override {
    return corpus_of_pairs(kind);
  }

  [[nodiscard]] std::unique_ptr<Judge> make_judge(const Problem& /*problem*/,
                                                  Operands operands) const override {
    return std::make_unique<LogaddexpJudge>(operands);
  }
};

const OperationRegistration registration{90, std::make_unique<LogaddexpOperation>()};

}  // namespace
}  // namespace ulpgate
