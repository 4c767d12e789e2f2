// The operations `add`, `sub`, `mul`, `div` and `neg`.
#include "core/text.h"
#include "validate/edges.h"
#include "validate/numbers/soft_arithmetic.h"
#include "validate/ops/elementwise.h"
#include "validate/ops/operand_pairs.h"

namespace ulpgate {
namespace {

using Compute = Rounded (*)(FloatFormat, std::uint64_t, std::uint64_t);

// Each subnormal operand may be read as a zero of its sign, and a tiny result may be one.
bool allows_flushed(Compute compute, FloatFormat format, std::uint64_t x, std::uint64_t y,
                    std::uint64_t actual) {
  const auto flushed = [&](std::uint64_t bits) {
    return format.is_subnormal(bits) ? bits & format.sign_bit() : bits;
  };
  for (const std::uint64_t read_x : {flushed(x), x}) {
    for (const std::uint64_t read_y : {flushed(y), y}) {
      const Rounded result = compute(format, read_x, read_y);
      if (actual == result.bits || (format.is_nan(actual) && format.is_nan(result.bits)))
        return true;
      if (result.was_tiny && actual == (result.bits & format.sign_bit())) return true;
    }
  }
  return false;
}

template <Compute kCompute>
std::unique_ptr<Judge> judge_of(Operands operands) {
  const ArrayView x = operands.x;
  const ArrayView y = operands.y.size() == 0 ? x : operands.y;
  Array expected = with_format_of(x.dtype(), [&]<FloatFormat kFormat> {
    return Array::tabulate(
        x.dtype(), x.size(), [ x, y ](std::size_t i) __attribute__((flatten)) {
          return kCompute(kFormat, x.at<kFormat.width()>(i), y.at<kFormat.width()>(i)).bits;
        });
  });
  return make_exact_judge(
      operands, std::move(expected), [x, y](std::size_t i, std::uint64_t actual) {
        return allows_flushed(kCompute, format_of(x.dtype()), x[i], y[i], actual);
      });
}

std::vector<Instance> corpus_of_one_operand(const Problem& kind) {
  const Dtype dtype = kind.types.dtype;
  const FloatFormat format = format_of(dtype);
  const std::vector<std::uint64_t> specials = special_values(format);
  Random random(kCorpusSeed);
  std::vector<Array> arrays = specials_in_every_position(
      dtype, specials, [&] { return format.from_double(random.normal()); });
  for (const std::size_t n : corpus_lengths()) {
    arrays.push_back(Array::generate(dtype, n, [&](std::size_t) {
      return random.below(2) == 0 ? random.pick(specials) : random.bits();
    }));
  }
  if (size_of(dtype) == 2) arrays.push_back(every_pattern(dtype));
  return instances_of(kind, std::move(arrays));
}

struct Rule {
  std::size_t operands;
  std::unique_ptr<Judge> (*judge)(Operands);
  // The product of two subnormals is zero in any mode, so these pair them with normal values.
  bool scales;
  // Its entry in `quick`.
  Dtype dtype;
  const char* input;
};

class ArithmeticOperation final : public ElementwiseOperation {
 public:
  template <class Signature>
  ArithmeticOperation(Signature signature, Rule rule)
      : ElementwiseOperation(signature, rule.operands), rule_(rule) {}

  [[nodiscard]] std::vector<Problem> preset(Preset preset) const override {
    std::vector<Problem> problems{entry({rule_.dtype}, rule_.input, 16)};
    if (preset == Preset::quick) return problems;
    for (const Types types : axes().types) {
      for (const char* input : {"normal", "subnormal"}) add_once(problems, entry(types, input, 16));
    }
    for (const int log2_n : {20, 24}) problems.push_back(entry({Dtype::bf16}, "normal", log2_n));
    return problems;
  }

  [[nodiscard]] std::vector<Problem> gpu_preset(Preset preset) const override {
    if (preset == Preset::quick) return {};
    return {entry({Dtype::bf16}, "normal", 28), entry({Dtype::f32}, "subnormal", 26)};
  }

  [[nodiscard]] Array generate_second(const Problem& problem) const override {
    Problem second = problem;
    if (rule_.scales && problem.input == "subnormal") second.input = "normal";
    return Operation::generate_second(second);
  }

  [[nodiscard]] std::vector<Instance> corpus(const Problem& kind) const override {
    return rule_.operands == 2 ? corpus_of_pairs(kind) : corpus_of_one_operand(kind);
  }

  [[nodiscard]] std::unique_ptr<Judge> make_judge(const Problem& /*problem*/,
                                                  Operands operands) const override {
    return rule_.judge(operands);
  }

 private:
  Rule rule_;
};

template <class Signature>
OperationRegistration arithmetic(Rule rule) {
  return {80, std::make_unique<ArithmeticOperation>(Signature{}, rule)};
}

[[maybe_unused]] const std::array registrations{
    arithmetic<Add>({2, judge_of<soft::add>, false, Dtype::bf16, "normal"}),
    arithmetic<Sub>({2, judge_of<soft::subtract>, false, Dtype::f16, "normal"}),
    arithmetic<Mul>({2, judge_of<soft::multiply>, true, Dtype::bf16, "subnormal"}),
    arithmetic<Div>({2, judge_of<soft::divide>, true, Dtype::f32, "subnormal"}),
    arithmetic<Neg>({1, judge_of<soft::negate>, false, Dtype::bf16, "bits"})};

}  // namespace
}  // namespace ulpgate
