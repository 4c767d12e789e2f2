// The operation `convert`: the exact value, rounded once.
#include "core/text.h"
#include "validate/numbers/float_format.h"
#include "validate/numbers/integer_format.h"
#include "validate/ops/convert_inputs.h"
#include "validate/ops/elementwise.h"
#include "validate/ops/long_inputs.h"

namespace ulpgate {
namespace {

constexpr Unpacked unpack_integer(__int128_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  return {value < 0, value < 0 ? -bits : bits, 0};
}

// The real parts of `x`, in the float type `to`.
Array reference_conversion(ArrayView x, Dtype to) {
  const ArrayView parts = x.parts();
  const std::size_t stride = parts_in(x.dtype());
  return with_format_of(to, [&]<FloatFormat kTo> {
    if (!is_float(parts.dtype())) {
      return Array::tabulate(to, x.size(), [x, limits = limits_of(x.dtype())](std::size_t i) {
        return kTo.round(unpack_integer(integer_value(limits, x[i])));
      });
    }
    return with_format_of(parts.dtype(), [&]<FloatFormat kFrom> {
      return Array::tabulate(to, x.size(), [parts, stride](std::size_t i) {
        return kTo.convert(kFrom, parts.at<kFrom.width()>(i * stride));
      });
    });
  });
}

Array with_zero_imaginary_parts(ArrayView real, Dtype complex) {
  return Array::from_parts(
      complex, Array::tabulate(real.dtype(), 2 * real.size(),
                               [real](std::size_t i) { return i % 2 == 0 ? real[i / 2] : 0; }));
}

std::optional<Answer> by_way_of_f32(const Answer& answer) {
  if (size_of(answer.out.dtype) >= size_of(Dtype::f32)) return std::nullopt;
  Answer read{{answer.instance.problem, {reference_conversion(answer.x(), Dtype::f32)}},
              answer.out};
  read.instance.problem.types.dtype = Dtype::f32;
  return read;
}

constexpr Types kUsualConvert{Dtype::f32, Dtype::bf16};

class ConvertOperation final : public ElementwiseOperation {
 public:
  ConvertOperation() : ElementwiseOperation(declare<Convert>()) { families.emplace_back("exact"); }

  [[nodiscard]] std::vector<Problem> preset(Preset preset) const override {
    std::vector<Problem> problems{entry(kUsualConvert, "normal", 16),
                                  entry({Dtype::f64, Dtype::bf16}, "bits", 16)};
    if (preset == Preset::quick) return problems;
    for (const Types each : types) add_once(problems, entry(each, "normal", 16));
    for (const Types each : {kUsualConvert, {Dtype::f32, Dtype::f16}, {Dtype::bf16, Dtype::f64}}) {
      for (const std::string& input : families) add_once(problems, entry(each, input, 16));
    }
    for (const int log2_n : {10, 14, 20, 22, 24})
      problems.push_back(entry(kUsualConvert, "normal", log2_n));
    return problems;
  }

  [[nodiscard]] std::vector<Problem> largest_problems() const override {
    return {entry(kUsualConvert, "normal", 28), entry(kUsualConvert, "bits", 28),
            entry({Dtype::f32, Dtype::f16}, "normal", 28),
            entry({Dtype::f64, Dtype::bf16}, "normal", 28),
            entry({Dtype::bf16, Dtype::f32}, "normal", 28)};
  }

  // A complex reference is made from its real parts.
  [[nodiscard]] std::uint64_t working_bytes(const Problem& problem) const override {
    return bytes_of(outputs_of(problem)) * (is_complex(problem.types.to.value()) ? 3 : 2) / 2;
  }

  [[nodiscard]] Array generate(const Problem& problem, std::size_t /*input*/) const override {
    return generate_convert_input(problem);
  }

  [[nodiscard]] std::vector<Instance> corpus(const Problem& kind) const override {
    return instances_of(kind, convert_corpus(kind.types));
  }

  [[nodiscard]] std::vector<Recipe> corpus_at(const Problem& problem) const override {
    return {
        recipe_for(problem, [problem] { return long_convert_input(problem.types, problem.n); })};
  }

  [[nodiscard]] Judges make_judges(const Problem& problem,
                                   const Operands& operands) const override {
    const Dtype to = problem.types.to.value();
    Array expected = reference_conversion(operands.front().values, part_of(to));
    if (is_complex(to)) expected = with_zero_imaginary_parts(expected.view(), to);
    return judges(make_exact_judge(operands, std::move(expected)));
  }

  [[nodiscard]] Readings readings() const override {
    return {{Convention::twice, by_way_of_f32}, {Convention::flush, with_flushed_operands}};
  }
};

const OperationRegistration convert_operation{70, std::make_unique<ConvertOperation>()};

}  // namespace
}  // namespace ulpgate
