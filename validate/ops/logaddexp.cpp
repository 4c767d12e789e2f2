// The operation `logaddexp`: log(e^x + e^y). In 16 bits it is within an ulp or 2^-20, whichever is
// larger, and in the wider types it is a function like the others.
#include <cmath>
#include <limits>
#include <numbers>

#include "core/text.h"
#include "ulpgate/functions.h"
#include "validate/numbers/float_format.h"
#include "validate/ops/bounded_judge.h"
#include "validate/ops/function_operation.h"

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

class LogaddexpIntervals {
 public:
  static constexpr bool kFlushesAreErrors = false;

  explicit LogaddexpIntervals(const Operands& operands)
      : operands_(operands),
        x_(operands[0].values),
        y_(operands[1].values),
        format_(format_of(x_.dtype())),
        values_(values_of(x_.dtype())),
        tails_(x_.size()) {
    for_each_block(tails_.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) tails_[i] = tail_of(values_[x_[i]], values_[y_[i]]);
    });
  }

  // The error is in tolerances.
  [[nodiscard]] Measure measure(std::size_t i, std::uint64_t bits) const {
    const double actual = values_[bits];
    const double high = greater(i);
    const double tail = tails_[i];
    if (tail == 0) return {std::isnan(high) ? std::isnan(actual) : actual == high};
    const double tolerance = tolerance_at(high, tail);
    const double offset = actual - high;
    if (std::isnan(offset)) return {false, std::numeric_limits<double>::infinity()};
    return {offset - tolerance <= tail && tail <= offset + tolerance,
            std::abs(offset - tail) / tolerance};
  }

  // Elsewhere the tolerance is far wider than what a flush can change.
  [[nodiscard]] bool allows_flushed(std::size_t i, std::uint64_t bits) const {
    return values_[bits] == 0 && tails_[i] == 0 && format_.is_subnormal(nearest(i));
  }

  [[nodiscard]] double error_in_ulps(std::size_t i, std::uint64_t bits) const {
    return measure(i, bits).error;
  }

  [[nodiscard]] std::uint64_t nearest(std::size_t i) const {
    return format_.from_double(greater(i) + tails_[i]);
  }

  [[nodiscard]] std::string explain(std::size_t i, Ftz /*ftz*/) const {
    return operands_text(operands_, i);
  }

 private:
  // NaN if either operand is.
  [[nodiscard]] double greater(std::size_t i) const {
    const double x = values_[x_[i]];
    const double y = values_[y_[i]];
    return std::isnan(y) || y > x ? y : x;
  }

  [[nodiscard]] double tolerance_at(double high, double tail) const {
    auto magnitude = std::bit_cast<std::uint64_t>(std::abs(high + tail));
    // Just above a negative power of two, the ulp is already that of the binade below.
    if (high < 0 && high + tail == high) --magnitude;
    const auto binade = std::bit_cast<double>(magnitude & kF64.infinity());
    return std::max(binade * epsilon_, kLeastTolerance);
  }

  Operands operands_;
  ArrayView x_;
  ArrayView y_;
  FloatFormat format_;
  double epsilon_ = std::ldexp(1.0, -format_.fraction_bits);
  const std::vector<double>& values_;
  // Zero exactly where an operand is not finite, and the result is a limit.
  std::vector<double> tails_;
};

bool is_wide(Types types) { return size_of(types.dtype) > 2; }

Declaration declare_logaddexp() {
  Declaration declaration = declare<Logaddexp>(2);
  for (const Types wide : types_of(WideLogaddexp::Forms{})) declaration.types.push_back(wide);
  return declaration;
}

// Gaps at which the tail fades or its exponential changes course, and pairs whose result cancels.
Instance hard_gaps(const Problem& kind) {
  const FloatFormat format = format_of(kind.types.dtype);
  std::vector<double> gaps = thresholds_of(format);
  for (int step = 1; step <= 8 * (format.fraction_bits + 2); ++step) {
    gaps.push_back(step * std::numbers::ln2 / 8);
  }
  std::vector<std::uint64_t> x;
  std::vector<std::uint64_t> y;
  const auto add = [&](double one, double other) {
    x.insert(x.end(), {format.from_double(one), format.from_double(other)});
    y.insert(y.end(), {format.from_double(other), format.from_double(one)});
  };
  for (const double gap : gaps) {
    for (const double greater : {0.0, 0.3, -1.0, 100.0, -1000.0}) add(greater, greater - gap);
    const double cancelled = -std::log1p(std::exp(-gap));
    add(cancelled, cancelled - gap);
  }
  Instance instance{kind, {Array::of(kind.types.dtype, x), Array::of(kind.types.dtype, y)}};
  instance.problem.n = x.size();
  return instance;
}

class LogaddexpOperation final : public FunctionOperation {
 public:
  LogaddexpOperation()
      : FunctionOperation(declare_logaddexp(), FunctionKind::logaddexp, [](Types of) {
          return is_wide(of) ? std::vector{4.0} : std::vector<double>{};
        }) {}

  [[nodiscard]] std::vector<Problem> preset(Preset preset) const override {
    std::vector<Problem> problems{entry({Dtype::bf16}, "normal", 16)};
    if (preset == Preset::quick) return problems;
    for (const Types each : types) {
      for (const char* input : {"normal", "bits", is_wide(each) ? "masked" : "subnormal"}) {
        add_once(problems, is_wide(each)
                               ? entry(each, input, 14, parameters.front().defaults_in(each))
                               : entry(each, input, 16));
      }
    }
    return problems;
  }

  [[nodiscard]] std::vector<Problem> largest_problems() const override {
    return {entry({Dtype::bf16}, "normal", 26)};
  }

  [[nodiscard]] std::uint64_t working_bytes(const Problem& problem) const override {
    return is_wide(problem.types) ? FunctionOperation::working_bytes(problem)
                                  : problem.n * sizeof(double);
  }

  [[nodiscard]] std::vector<Instance> corpus(const Problem& kind) const override {
    std::vector<Instance> instances = FunctionOperation::corpus(kind);
    if (is_wide(kind.types)) instances.push_back(hard_gaps(kind));
    return instances;
  }

  [[nodiscard]] Judges make_judges(const Problem& problem,
                                   const Operands& operands) const override {
    if (is_wide(problem.types)) return FunctionOperation::make_judges(problem, operands);
    return judges(make_bounded_judge(problem.types.dtype, problem.n, LogaddexpIntervals(operands)));
  }
};

const OperationRegistration logaddexp_operation{90, std::make_unique<LogaddexpOperation>()};

}  // namespace
}  // namespace ulpgate
