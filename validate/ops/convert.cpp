// The operation `convert`: the exact value, rounded once.
#include "core/text.h"
#include "validate/numbers/float_format.h"
#include "validate/numbers/integer_format.h"
#include "validate/ops/convert_inputs.h"
#include "validate/ops/elementwise.h"

namespace ulpgate {
namespace {

constexpr Unpacked unpack_integer(std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  return {value < 0, value < 0 ? -bits : bits, 0};
}

// The real parts of `x`, in the float type `to`.
Array reference_conversion(ArrayView x, Dtype to) {
  const ArrayView parts = x.parts();
  const std::size_t stride = parts_in(x.dtype());
  return with_format_of(to, [&]<FloatFormat kTo> {
    if (!is_float(parts.dtype())) {
      return Array::tabulate(to, x.size(), [x](std::size_t i) {
        return kTo.round(unpack_integer(integer_value(x.dtype(), x[i])));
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

constexpr Types kUsual{Dtype::f32, Dtype::bf16};

class ConvertOperation final : public ElementwiseOperation {
 public:
  ConvertOperation() : ElementwiseOperation(Convert{}) {}

  [[nodiscard]] Axes axes() const override {
    Axes axes = ElementwiseOperation::axes();
    axes.input.all.emplace_back("exact");
    return axes;
  }

  [[nodiscard]] std::vector<Problem> preset(Preset preset) const override {
    std::vector<Problem> problems{entry(kUsual, "normal", 16),
                                  entry({Dtype::f64, Dtype::bf16}, "bits", 16)};
    if (preset == Preset::quick) return problems;
    const Axes all = axes();
    for (const Types types : all.types) add_once(problems, entry(types, "normal", 16));
    for (const Types types : {kUsual, {Dtype::f32, Dtype::f16}, {Dtype::bf16, Dtype::f64}}) {
      for (const std::string& input : all.input.all) add_once(problems, entry(types, input, 16));
    }
    for (const int log2_n : {10, 14, 20, 22, 24})
      problems.push_back(entry(kUsual, "normal", log2_n));
    return problems;
  }

  [[nodiscard]] std::vector<Problem> gpu_preset(Preset preset) const override {
    if (preset == Preset::quick) return {entry(kUsual, "bits", 28)};
    return {entry(kUsual, "normal", 28), entry(kUsual, "bits", 28),
            entry({Dtype::f32, Dtype::f16}, "normal", 28),
            entry({Dtype::f64, Dtype::bf16}, "normal", 28),
            entry({Dtype::bf16, Dtype::f32}, "normal", 28)};
  }

  // A complex reference is made from its real parts.
  [[nodiscard]] std::uint64_t working_bytes(const Problem& problem) const override {
    return output_bytes(problem) * (is_complex(output_type(problem)) ? 3 : 2) / 2;
  }

  [[nodiscard]] Array generate(const Problem& problem) const override {
    return generate_convert_input(problem);
  }

  [[nodiscard]] std::vector<Instance> corpus(const Problem& kind) const override {
    return instances_of(kind, convert_corpus(kind.types));
  }

  [[nodiscard]] std::unique_ptr<Judge> make_judge(const Problem& problem,
                                                  Operands operands) const override {
    const Dtype to = output_type(problem);
    Array expected = reference_conversion(operands.x, part_of(to));
    if (is_complex(to)) expected = with_zero_imaginary_parts(expected.view(), to);
    return make_exact_judge(operands, std::move(expected));
  }
};

const OperationRegistration registration{70, std::make_unique<ConvertOperation>()};

}  // namespace
}  // namespace ulpgate
