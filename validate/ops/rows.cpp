// The operations `sum`, `softmax`, `log_softmax`, `logsumexp`, `rms_norm` and `layer_norm`.
#include "core/text.h"
#include "core/usage_error.h"
#include "validate/ops/row_judge.h"
#include "validate/ops/row_operation.h"
#include "validate/ops/ulps.h"

namespace ulpgate {
namespace {

Declaration declare_rows(std::string_view name, RowKind kind) {
  Declaration declaration{.name = std::string(name),
                          .parameters = {ulps_parameter([](Types) { return std::vector{32.0}; })}};
  if (has_one_output(kind)) {
    declaration.outputs.front().length = [](const Problem& problem) -> std::uint64_t {
      return problem.rows().count;
    };
  }
  if (is_norm(kind)) {
    declaration.parameters.push_back({.name = "eps",
                                      .kind = ParameterKind::real,
                                      .help = "What a norm adds under its root (default 1e-5)",
                                      .values = {1e-5},
                                      .defaults = {1e-5}});
  }
  return declaration;
}

// A shape from a language model, and the families that cost the most or show the most.
std::pair<Rows, Names> typical_of(RowKind kind) {
  if (kind == RowKind::sum) return {{1, 1 << 20}, {"cancelling", "bits"}};
  if (is_norm(kind)) return {{64, 4096}, {"offset", "outliers"}};
  return {{16, 50257}, {"logits", "masked"}};
}

class BoundedRowOperation final : public RowOperation {
 public:
  BoundedRowOperation(std::string_view op, RowKind kind)
      : RowOperation(declare_rows(op, kind)), kind_(kind) {}

  [[nodiscard]] std::vector<Problem> preset(Preset preset) const override {
    const Dtype dtype = kind_ == RowKind::rms_norm ? Dtype::bf16 : Dtype::f32;
    std::vector<Problem> problems{shaped(dtype, "normal", {4, 4096})};
    if (preset == Preset::quick) return problems;
    const auto [usual, hard] = typical_of(kind_);
    for (const Types each : types) problems.push_back(shaped(each.dtype, "normal", usual));
    for (const Rows rows : {Rows{16384, 64}, Rows{1, 1 << 22}})
      problems.push_back(shaped(Dtype::f32, "normal", rows));
    for (const std::string& input : hard) problems.push_back(shaped(Dtype::f32, input, usual));
    return problems;
  }

  [[nodiscard]] std::vector<Problem> largest_problems() const override {
    return {shaped(Dtype::f32, "normal", {1, 1 << 26}),
            shaped(Dtype::bf16, "normal", {16384, 4096})};
  }

  void settle(Problem& problem) const override {
    RowOperation::settle(problem);
    require_possible_ulps(problem);
    // Below this, squares that underflow in f32 would count.
    constexpr double kLeastEps = 1e-30;
    const Setting* eps = problem.find("eps");
    if (eps != nullptr && (eps->value < kLeastEps || eps->value > 1)) {
      throw UsageError("--eps must be from {} to 1, not {}", kLeastEps, eps->text);
    }
  }

  [[nodiscard]] std::uint64_t working_bytes(const Problem& problem) const override {
    const std::uint64_t wide = problem.types.dtype == Dtype::f64 ? 16 : 8;
    // The weights and the rows' statistics, also of the reading with FTZ on, and that reading.
    return 2 * wide * ((kind_ == RowKind::softmax ? problem.n : 0) + 6 * problem.rows().count) +
           bytes_of(inputs_of(problem)) + bytes_to_generate(problem);
  }

  [[nodiscard]] Judges make_judges(const Problem& problem,
                                   const Operands& operands) const override {
    return judges(make_row_judge(operands.front(), {kind_, problem.rows(), problem.value_of(kUlps),
                                                    is_norm(kind_) ? problem.value_of("eps") : 0}));
  }

 private:
  RowKind kind_;
};

template <class Op>
OperationRegistration register_rows(RowKind kind) {
  return {300, std::make_unique<BoundedRowOperation>(Op::name, kind)};
}

[[maybe_unused]] const std::array row_operations{register_rows<Sum>(RowKind::sum),
                                                 register_rows<Softmax>(RowKind::softmax),
                                                 register_rows<LogSoftmax>(RowKind::log_softmax),
                                                 register_rows<Logsumexp>(RowKind::logsumexp),
                                                 register_rows<RmsNorm>(RowKind::rms_norm),
                                                 register_rows<LayerNorm>(RowKind::layer_norm)};

}  // namespace
}  // namespace ulpgate
