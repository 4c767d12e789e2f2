#include "validate/ops/elementwise.h"

#include "validate/ops/operand_corpus.h"
#include "validate/ops/ordering_inputs.h"

namespace ulpgate {
namespace {

class ExactJudge final : public Judge {
 public:
  ExactJudge(Operands operands, Array expected, Allowance allows_flushed, Allowance allows)
      : operands_(std::move(operands)),
        expected_(std::move(expected)),
        allows_flushed_(std::move(allows_flushed)),
        allows_(std::move(allows)) {}

  [[nodiscard]] Findings judge(ArrayView output, Ftz ftz) const override {
    const ArrayView actual = output.parts();
    const ArrayView expected = expected_.view().parts();
    std::optional<FloatFormat> format;
    if (is_float(expected.dtype())) format = format_of(expected.dtype());
    const int log2_parts = is_complex(output.dtype()) ? 1 : 0;
    Findings findings;
    if (allows_flushed_) findings.flushed = 0;
    std::size_t last_wrong = output.size();
    for_each_difference(actual, expected, [&](std::size_t part) {
      const std::size_t i = part >> log2_parts;
      if (format && format->is_nan(actual[part]) && format->is_nan(expected[part])) return;
      if (allows_ && allows_(i, actual[part])) return;
      if (ftz == Ftz::on && allows_flushed_ && allows_flushed_(i, actual[part])) {
        ++*findings.flushed;
      } else if (std::exchange(last_wrong, i) != i) {
        findings.add_mismatch(i, [&] {
          return Counterexample{i, actual[part], expected[part],
                                operands_text(operands_, i) + name_part(part)};
        });
      }
    });
    return findings;
  }

  [[nodiscard]] Array reference() const override { return expected_; }

 private:
  [[nodiscard]] const char* name_part(std::size_t part) const {
    if (!is_complex(expected_.dtype)) return "";
    return part % 2 == 0 ? ", for the real part" : ", for the imaginary part";
  }

  Operands operands_;
  Array expected_;
  Allowance allows_flushed_;
  Allowance allows_;
};

}  // namespace

Declaration declare_elementwise(std::string_view name, std::vector<Types> types,
                                std::size_t operands) {
  std::vector<Buffer> inputs{{"x"}, {"y"}, {"z"}};
  inputs.resize(operands);
  return {.name = std::string(name),
          .types = std::move(types),
          .inputs = inputs,
          .families = {"normal", "bits", "subnormal"},
          .elementwise = true};
}

Array ElementwiseOperation::generate(const Problem& problem, std::size_t /*input*/) const {
  return generate_ordering_input(problem.input, problem.types.dtype, problem.n, problem.seed);
}

std::vector<Instance> ElementwiseOperation::corpus(const Problem& kind) const {
  return corpus_of_operands(kind, inputs.size(), hard_pairs_);
}

std::vector<Recipe> ElementwiseOperation::corpus_at(const Problem& problem) const {
  return {[this, problem] { return long_operands(problem, inputs.size(), hard_pairs_); }};
}

std::optional<std::uint64_t> ElementwiseOperation::count_inputs(const Problem& kind) const {
  std::size_t bits = 0;
  for (const Extent& input : inputs_of(kind)) bits += info_of(input.type).bits;
  return bits > 32 ? std::nullopt : std::optional(std::uint64_t{1} << bits);
}

Instance ElementwiseOperation::inputs_from(const Problem& kind, std::uint64_t first,
                                           std::size_t count) const {
  Instance instance{kind};
  instance.problem.n = count;
  std::size_t shift = 0;
  for (const Extent& input : inputs_of(kind)) {
    const std::size_t bits = info_of(input.type).bits;
    const auto mask = static_cast<std::uint32_t>((std::uint64_t{1} << bits) - 1);
    instance.inputs.push_back(Array::generate(input.type, count, [=](std::size_t i) {
      return static_cast<std::uint32_t>(first + i) >> shift & mask;
    }));
    shift += bits;
  }
  return instance;
}

std::vector<Instance> instances_of(const Problem& kind, std::vector<Array> arrays) {
  std::vector<Instance> instances;
  for (Array& x : arrays) {
    Instance& added = instances.emplace_back(Instance{kind});
    added.problem.n = x.size();
    added.inputs.push_back(std::move(x));
  }
  return instances;
}

std::unique_ptr<Judge> make_exact_judge(Operands operands, Array expected, Allowance allows_flushed,
                                        Allowance allows) {
  return std::make_unique<ExactJudge>(std::move(operands), std::move(expected),
                                      std::move(allows_flushed), std::move(allows));
}

}  // namespace ulpgate
