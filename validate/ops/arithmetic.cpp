// The operations `add`, `sub`, `mul`, `div` and `neg`.
#include "core/text.h"
#include "validate/numbers/soft_arithmetic.h"
#include "validate/ops/elementwise.h"

namespace ulpgate {
namespace {

using Compute = Rounded (*)(FloatFormat, std::uint64_t, std::uint64_t);

template <Compute kCompute>
std::unique_ptr<Judge> judge_of(const Operands& operands) {
  const ArrayView x = operands.front().values;
  const ArrayView y = operands.back().values;
  Array expected = with_format_of(x.dtype(), [&]<FloatFormat kFormat> {
    return Array::tabulate(
        x.dtype(), x.size(), [ x, y ](std::size_t i) __attribute__((flatten)) {
          return kCompute(kFormat, x.at<kFormat.width()>(i), y.at<kFormat.width()>(i)).bits;
        });
  });
  // A result that is tiny may also be a zero of its sign.
  const auto allows_flushed = [operands](std::size_t i, std::uint64_t actual) {
    const FloatFormat format = format_of(operands.front().values.dtype());
    return in_some_reading(operands, i, [&](const auto& read) {
      const Rounded result = kCompute(format, read[0], read[1]);
      return actual == result.bits || (format.is_nan(actual) && format.is_nan(result.bits)) ||
             (result.was_tiny && actual == (result.bits & format.sign_bit()));
    });
  };
  return make_exact_judge(operands, std::move(expected), allows_flushed);
}

struct Rule {
  std::size_t operands;
  std::unique_ptr<Judge> (*judge)(const Operands&);
  PairRule hard_pairs;
  // The product of two subnormals is zero in any mode, so these pair them with normal values.
  bool scales;
  // Its entry in `quick`.
  Dtype dtype;
  const char* input;
};

class ArithmeticOperation final : public ElementwiseOperation {
 public:
  ArithmeticOperation(Declaration declaration, Rule rule)
      : ElementwiseOperation(std::move(declaration), rule.hard_pairs), rule_(rule) {}

  [[nodiscard]] std::vector<Problem> preset(Preset preset) const override {
    std::vector<Problem> problems{entry({rule_.dtype}, rule_.input, 16)};
    if (preset == Preset::quick) return problems;
    for (const Types each : types) {
      for (const char* input : {"normal", "subnormal"}) add_once(problems, entry(each, input, 16));
    }
    for (const int log2_n : {20, 24}) problems.push_back(entry({Dtype::bf16}, "normal", log2_n));
    return problems;
  }

  [[nodiscard]] std::vector<Problem> largest_problems() const override {
    return {entry({Dtype::bf16}, "normal", 28), entry({Dtype::f32}, "subnormal", 26)};
  }

  [[nodiscard]] Array generate(const Problem& problem, std::size_t input) const override {
    Problem own = problem;
    if (input == 1 && rule_.scales && problem.input == "subnormal") own.input = "normal";
    return ElementwiseOperation::generate(own, input);
  }

  [[nodiscard]] Judges make_judges(const Problem& /*problem*/,
                                   const Operands& operands) const override {
    return judges(rule_.judge(operands));
  }

 private:
  Rule rule_;
};

template <class Signature>
OperationRegistration arithmetic(Rule rule) {
  return {80, std::make_unique<ArithmeticOperation>(declare<Signature>(rule.operands), rule)};
}

[[maybe_unused]] const std::array arithmetic_operations{
    arithmetic<Add>({2, judge_of<soft::add>, hard_sums, false, Dtype::bf16, "normal"}),
    arithmetic<Sub>({2, judge_of<soft::subtract>, hard_sums, false, Dtype::f16, "normal"}),
    arithmetic<Mul>({2, judge_of<soft::multiply>, hard_products, true, Dtype::bf16, "subnormal"}),
    arithmetic<Div>({2, judge_of<soft::divide>, hard_quotients, true, Dtype::f32, "subnormal"}),
    arithmetic<Neg>({1, judge_of<soft::negate>, nullptr, false, Dtype::bf16, "bits"})};

}  // namespace
}  // namespace ulpgate
