// The operation `convert`: the exact value, rounded once.
#include <cmath>

#include "core/text.h"
#include "ulpgate/exact.h"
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
  if (is_small_float(x.dtype())) {
    const Array codes = Array::generate(
        to, 256, [into = format_of(to), from = format_of(x.dtype())](std::size_t code) {
          return into.convert(from, code);
        });
    return Array::tabulate(to, x.size(),
                           [x, table = codes.view()](std::size_t i) { return table[x.at<1>(i)]; });
  }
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

Array reference_to_small(ArrayView x, Dtype to, Overflow overflow) {
  return with_formats_to_small({x.dtype(), to}, [&]<FloatFormat kFrom, FloatFormat kTo> {
    return Array::tabulate(to, x.size(), [x, overflow](std::size_t i) {
      const std::uint64_t bits = x.at<kFrom.width()>(i);
      return overflow == Overflow::saturate ? kTo.saturate(kFrom, bits) : kTo.convert(kFrom, bits);
    });
  });
}

Array with_zero_imaginary_parts(ArrayView real, Dtype complex) {
  return Array::from_parts(
      complex, Array::tabulate(real.dtype(), 2 * real.size(),
                               [real](std::size_t i) { return i % 2 == 0 ? real[i / 2] : 0; }));
}

Parameter overflow_parameter() {
  return {.name = "overflow",
          .help = "For convert to a small float: saturate (default), nonfinite",
          .values = {number_of(Overflow::saturate), number_of(Overflow::nonfinite)},
          .labels = {"saturate", "nonfinite"},
          .by_type = [](Types of) {
            std::vector<double> values;
            if (is_small_float(of.to.value())) values.push_back(number_of(Overflow::saturate));
            if (of.to == Dtype::e4m3 || of.to == Dtype::e5m2)
              values.push_back(number_of(Overflow::nonfinite));
            return values;
          }};
}

Overflow overflow_of(const Problem& problem) {
  return static_cast<Overflow>(static_cast<int>(problem.value_of("overflow")));
}

// Between f32 and f64, FTZ may make a zero of all that is below f32's normal values.
Allowance zeros_for_the_tiny(ArrayView x, Dtype to) {
  if (!contains(std::array{Types{Dtype::f32, Dtype::f64}, Types{Dtype::f64, Dtype::f32}},
                Types{x.dtype(), to}))
    return {};
  return [x, from = format_of(x.dtype()), sign = format_of(to).sign_bit()](std::size_t i,
                                                                           std::uint64_t actual) {
    return std::abs(from.to_double(x[i])) < 0x1p-126 &&
           actual == (from.is_negative(x[i]) ? sign : 0);
  };
}

// e2m1 has no NaN, and may give any of its codes for one.
bool is_free_at(ArrayView x, std::size_t i, Dtype to) {
  return to == Dtype::e2m1 && format_of(x.dtype()).is_nan(x[i]);
}

Answer with_operand(const Answer& answer, Array x) {
  Answer read{{answer.instance.problem, {std::move(x)}}, answer.out};
  read.instance.problem.types.dtype = read.x().dtype();
  return read;
}

std::optional<Answer> by_way_of_f32(const Answer& answer) {
  if (size_of(answer.out.dtype) != 2) return std::nullopt;
  return with_operand(answer, reference_conversion(answer.x(), Dtype::f32));
}

std::optional<Answer> by_way_of_f16(const Answer& answer) {
  if (!is_small_float(answer.out.dtype)) return std::nullopt;
  return with_operand(answer, reference_conversion(answer.x(), Dtype::f16));
}

// An odd f32 is no tie, and lies beyond the tie that it was made from.
std::optional<Answer> with_ties_outward(const Answer& answer) {
  if (!is_small_float(answer.out.dtype)) return std::nullopt;
  const Array wide = reference_conversion(answer.x(), Dtype::f32);
  return with_operand(answer,
                      Array::generate(Dtype::f32, wide.size(), [x = wide.view()](std::size_t i) {
                        return kF32.is_finite(x[i]) ? x[i] | 1 : x[i];
                      }));
}

std::optional<Answer> with_the_other_overflow(const Answer& answer) {
  Answer read = answer;
  Problem& problem = read.instance.problem;
  const Operation& operation = operation_named(problem.op);
  if (operation.parameter("overflow")->values_in(problem.types).size() < 2) return std::nullopt;
  operation.set(problem, "overflow", 1 - problem.value_of("overflow"));
  return read;
}

constexpr Types kUsualConvert{Dtype::f32, Dtype::bf16};
constexpr Types kUsualSmall{Dtype::f32, Dtype::e4m3};

class ConvertOperation final : public ElementwiseOperation {
 public:
  ConvertOperation()
      : ElementwiseOperation(declare<Convert, WideConvert, ConvertToSmall, ConvertFromSmall>()) {
    families.emplace_back("exact");
    parameters = {overflow_parameter()};
  }

  [[nodiscard]] std::vector<Problem> preset(Preset preset) const override {
    std::vector<Problem> problems{entry(kUsualConvert, "normal", 16),
                                  entry({Dtype::f64, Dtype::bf16}, "bits", 16),
                                  usual(kUsualSmall, "normal", 14)};
    if (preset == Preset::quick) return problems;
    for (const Types each : types) add_once(problems, usual(each, "normal", 16));
    for (const Types each :
         {kUsualConvert, {Dtype::f32, Dtype::f16}, {Dtype::bf16, Dtype::f64}, kUsualSmall}) {
      for (const std::string& input : families) add_once(problems, usual(each, input, 16));
    }
    for (const int log2_n : {10, 14, 20, 22, 24})
      problems.push_back(entry(kUsualConvert, "normal", log2_n));
    problems.push_back(usual(kUsualSmall, "normal", 24));
    problems.push_back(entry(kUsualSmall, "bits", 16, {number_of(Overflow::nonfinite)}));
    return problems;
  }

  [[nodiscard]] std::vector<Problem> largest_problems() const override {
    return {entry(kUsualConvert, "normal", 28),
            entry(kUsualConvert, "bits", 28),
            entry({Dtype::f32, Dtype::f16}, "normal", 28),
            entry({Dtype::f64, Dtype::bf16}, "normal", 28),
            entry({Dtype::bf16, Dtype::f32}, "normal", 28),
            usual({Dtype::bf16, Dtype::e4m3}, "normal", 28)};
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
    const ArrayView x = operands.front().values;
    if (is_small_float(to)) {
      return judges(make_exact_judge(operands, reference_to_small(x, to, overflow_of(problem)), {},
                                     [x, to](std::size_t i, std::uint64_t actual) {
                                       return is_free_at(x, i, to) &&
                                              actual <= format_of(to).all_bits();
                                     }));
    }
    Array expected = reference_conversion(x, part_of(to));
    if (is_complex(to)) expected = with_zero_imaginary_parts(expected.view(), to);
    return judges(make_exact_judge(operands, std::move(expected), zeros_for_the_tiny(x, to)));
  }

  [[nodiscard]] std::optional<Array> answer_in(const Problem& /*problem*/, const Operands& operands,
                                               ArrayView output) const override {
    if (output.dtype() != Dtype::e2m1) return std::nullopt;
    return Array::tabulate(Dtype::e2m1, output.size(),
                           [x = operands.front().values, output](std::size_t i) {
                             return is_free_at(x, i, Dtype::e2m1) ? 0 : output[i];
                           });
  }

  [[nodiscard]] Readings readings() const override {
    return {{Convention::twice, by_way_of_f32},
            {Convention::through_f16, by_way_of_f16},
            {Convention::other_overflow, with_the_other_overflow},
            {Convention::ties_away, with_ties_outward},
            {Convention::flush, with_flushed_operands}};
  }

 private:
  [[nodiscard]] Problem usual(Types of, const std::string& input, int log2_n) const {
    const Parameter& overflow = parameters.front();
    return entry(of, input, log2_n,
                 overflow.applies_to(of) ? overflow.defaults_in(of) : std::vector<double>{});
  }
};

const OperationRegistration convert_operation{70, std::make_unique<ConvertOperation>()};

}  // namespace
}  // namespace ulpgate
