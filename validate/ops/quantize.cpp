// The operation `quantize`: blocks of small floats that share a power of two.
#include <fmt/format.h>

#include "core/text.h"
#include "ulpgate/exact.h"
#include "validate/numbers/float_format.h"
#include "validate/ops/elementwise.h"
#include "validate/ops/long_inputs.h"
#include "validate/ops/ordering_inputs.h"
#include "validate/ops/quantize_inputs.h"

namespace ulpgate {
namespace {

constexpr int kScaleBias = 127;
constexpr std::uint64_t kNanScale = 0xff;

std::uint64_t blocks_in(const Problem& problem) {
  return (problem.n + kScaledBlock - 1) / kScaledBlock;
}

std::size_t greatest_in_block(ArrayView x, std::size_t block) {
  const std::uint64_t magnitude = format_of(x.dtype()).magnitude_bits();
  std::size_t greatest = block * kScaledBlock;
  for (std::size_t i = greatest; i < std::min(x.size(), (block + 1) * kScaledBlock); ++i) {
    if ((x[i] & magnitude) > (x[greatest] & magnitude)) greatest = i;
  }
  return greatest;
}

Array reference_scales(const Problem& problem, ArrayView x) {
  const FloatFormat from = format_of(x.dtype());
  const FloatFormat to = format_of(problem.types.to.value());
  const Unpacked limit = to.unpack(to.largest());
  const auto digits = [](Unpacked value) {
    return value.significand << std::countl_zero(value.significand);
  };
  const bool never_clips = problem.value_of("scale") == number_of(ScaleRule::ceil);
  return Array::tabulate(Dtype::e8m0, blocks_in(problem), [&](std::size_t block) -> std::uint64_t {
    const std::uint64_t bits = x[greatest_in_block(x, block)];
    if (!from.is_finite(bits)) return kNanScale;
    const Unpacked greatest = from.unpack(bits);
    if (greatest.significand == 0) return 0;
    const int exponent = greatest.leading() - limit.leading() +
                         (never_clips && digits(greatest) > digits(limit) ? 1 : 0);
    return static_cast<std::uint64_t>(std::clamp(exponent + kScaleBias, 0, 2 * kScaleBias));
  });
}

Array reference_codes(const Problem& problem, ArrayView x, ArrayView scales, Extent output) {
  return with_formats_to_small(problem.types, [&]<FloatFormat kFrom, FloatFormat kTo> {
    const auto code = [x, scales](std::size_t i) -> std::uint64_t {
      if (i >= x.size() || scales.at<1>(i / kScaledBlock) == kNanScale) return 0;
      Unpacked value = kFrom.unpack(x.at<kFrom.width()>(i));
      value.exponent -= static_cast<int>(scales.at<1>(i / kScaledBlock)) - kScaleBias;
      const std::uint64_t bits = kTo.round(value);
      return (bits & kTo.sign_bit()) | std::min(kTo.magnitude(bits), kTo.largest());
    };
    return Array::tabulate(output.type, output.length, [code](std::size_t i) {
      return kTo.all_bits() == 0xf ? code(2 * i) | code(2 * i + 1) << 4 : code(i);
    });
  });
}

std::size_t codes_in_a_byte(ArrayView codes) { return codes.dtype() == Dtype::u8 ? 2 : 1; }

// The bits of a byte of codes that the contract fixes: none under a NaN scale, but for the padding.
std::uint64_t fixed_bits(ArrayView x, ArrayView scales, ArrayView codes, std::size_t byte) {
  const std::size_t count = codes_in_a_byte(codes);
  if (scales[byte * count / kScaledBlock] != kNanScale) return 0xff;
  return (byte + 1) * count > x.size() ? 0xf0 : 0;
}

class ScalesJudge final : public Judge {
 public:
  ScalesJudge(Operand x, Array expected) : x_(x), expected_(std::move(expected)) {}

  [[nodiscard]] Findings judge(ArrayView output, Ftz /*ftz*/) const override {
    return compare_exactly(output, expected_.view(), [&](std::size_t block) {
      return element_text(x_, greatest_in_block(x_.values, block)) + ", the block's greatest";
    });
  }
  [[nodiscard]] Array reference() const override { return expected_; }

 private:
  Operand x_;
  Array expected_;
};

class CodesJudge final : public Judge {
 public:
  CodesJudge(Operand x, Array scales, Array expected)
      : x_(x), scales_(std::move(scales)), expected_(std::move(expected)) {}

  [[nodiscard]] Findings judge(ArrayView output, Ftz /*ftz*/) const override {
    const ArrayView expected = expected_.view();
    Findings findings;
    for_each_difference(output, expected, [&](std::size_t i) {
      if (((output[i] ^ expected[i]) & fixed_bits(x_.values, scales_.view(), output, i)) == 0)
        return;
      findings.add_mismatch(i, [&] {
        return Counterexample{i, output[i], expected[i], input_of(i)};
      });
    });
    return findings;
  }
  [[nodiscard]] Array reference() const override { return expected_; }

 private:
  [[nodiscard]] std::string input_of(std::size_t byte) const {
    const std::size_t count = codes_in_a_byte(expected_.view());
    Names parts;
    for (std::size_t i = byte * count; i < std::min((byte + 1) * count, x_.values.size()); ++i)
      parts.push_back(element_text(x_, i));
    const std::uint64_t scale = scales_.view()[byte * count / kScaledBlock];
    return fmt::format(
        "{}, under the scale {}", join(parts),
        scale == kNanScale ? "nan" : fmt::format("2^{}", static_cast<int>(scale) - kScaleBias));
  }

  Operand x_;
  Array scales_;
  Array expected_;
};

class QuantizeOperation final : public Operation {
 public:
  QuantizeOperation()
      : Operation(
            {.name = std::string(Quantize::name),
             .types = types_of(Quantize::Forms{}),
             .outputs = {{.name = kMainOutput, .is_packed = true},
                         {"scales", Dtype::e8m0, blocks_in}},
             .parameters = {{.name = "scale",
                             .help = "For quantize: floor (default), ceil",
                             .values = {number_of(ScaleRule::floor), number_of(ScaleRule::ceil)},
                             .labels = {"floor", "ceil"},
                             .defaults = {number_of(ScaleRule::floor)}}},
             .families = {"normal", "bits", "subnormal"}}) {}

  [[nodiscard]] std::vector<Problem> preset(Preset preset) const override {
    const Types usual{Dtype::bf16, Dtype::e4m3};
    const double floor = number_of(ScaleRule::floor);
    std::vector<Problem> problems{entry(usual, "normal", 14, {floor})};
    if (preset == Preset::quick) return problems;
    for (const Types each : types) problems.push_back(entry(each, "normal", 16, {floor}));
    for (const std::string& input : families)
      problems.push_back(entry(usual, input, 16, {number_of(ScaleRule::ceil)}));
    for (const Types each : {types.front(), usual})
      problems.push_back(entry(each, "normal", 24, {floor}));
    return problems;
  }

  [[nodiscard]] std::vector<Problem> largest_problems() const override {
    return {entry({Dtype::bf16, Dtype::e2m1}, "normal", 28, {number_of(ScaleRule::floor)})};
  }

  [[nodiscard]] Array generate(const Problem& problem, std::size_t /*input*/) const override {
    return generate_ordering_input(problem.input, problem.types.dtype, problem.n, problem.seed);
  }

  [[nodiscard]] std::vector<Instance> corpus(const Problem& kind) const override {
    return instances_of(kind, quantize_corpus(kind.types));
  }

  [[nodiscard]] std::vector<Recipe> corpus_at(const Problem& problem) const override {
    return {recipe_for(problem, [problem] { return hard_blocks(problem.types, problem.n); })};
  }

  [[nodiscard]] Judges make_judges(const Problem& problem,
                                   const Operands& operands) const override {
    const Operand x = operands.front();
    const Array scales = reference_scales(problem, x.values);
    return judges(std::make_unique<CodesJudge>(x, scales,
                                               reference_codes(problem, x.values, scales.view(),
                                                               outputs_of(problem).front())),
                  std::make_unique<ScalesJudge>(x, scales));
  }

  [[nodiscard]] std::optional<Array> answer_in(const Problem& problem, const Operands& operands,
                                               ArrayView output) const override {
    if (output.dtype() == Dtype::e8m0) return std::nullopt;
    const ArrayView x = operands.front().values;
    const Array scales = reference_scales(problem, x);
    return Array::tabulate(Dtype::u8, output.size(), [&](std::size_t i) {
      return output[i] & fixed_bits(x, scales.view(), output, i);
    });
  }

  // A code depends on its element and on its block's greatest magnitude alone.
  [[nodiscard]] std::optional<std::uint64_t> count_inputs(const Problem& kind) const override {
    return size_of(kind.types.dtype) == 2 ? std::optional(std::uint64_t{1} << 32) : std::nullopt;
  }

  [[nodiscard]] Instance inputs_from(const Problem& kind, std::uint64_t first,
                                     std::size_t count) const override {
    Instance instance{kind};
    instance.problem.n = std::max(count, kScaledBlock);
    instance.inputs.push_back(
        every_pair_in_blocks(kind.types.dtype, first - first % kScaledBlock, instance.problem.n));
    return instance;
  }
};

const OperationRegistration quantize_operation{75, std::make_unique<QuantizeOperation>()};

}  // namespace
}  // namespace ulpgate
