// The operation `topk`.
#include "core/text.h"
#include "core/usage_error.h"
#include "validate/ops/bit_rules.h"
#include "validate/ops/long_inputs.h"
#include "validate/ops/ordering_inputs.h"
#include "validate/ops/orders.h"
#include "validate/ops/readings.h"
#include "validate/ops/row_operation.h"
#include "validate/ops/topk_judge.h"

namespace ulpgate {
namespace {

constexpr std::size_t kUsualK = 50;

std::size_t k_of(const Problem& problem) {
  const Setting* k = problem.find("k");
  return k == nullptr ? std::min(kUsualK, problem.rows().cols) : static_cast<std::size_t>(k->value);
}

Declaration declare_topk() {
  Parameter direction = direction_parameter();
  direction.defaults = {number_of(Direction::desc)};
  return {
      .name = std::string(Topk::name),
      .outputs = {{kMainOutput, Dtype::u32,
                   [](const Problem& problem) -> std::uint64_t {
                     return problem.rows().count * k_of(problem);
                   }}},
      .parameters = {order_parameter(Order::numeric),
                     direction,
                     {.name = "k",
                      .kind = ParameterKind::count,
                      .role = Role::varied,
                      .help = "How many topk takes of a row (default 50, or all of a shorter)"}}};
}

class TopkOperation final : public RowOperation {
 public:
  TopkOperation() : RowOperation(declare_topk()) {}

  [[nodiscard]] std::vector<Problem> preset(Preset preset) const override {
    std::vector<Problem> problems{shaped(Dtype::f32, "normal", {4, 4096})};
    if (preset == Preset::quick) return problems;
    constexpr Rows kVocabulary{16, 131072};
    for (const Types each : types) problems.push_back(shaped(each.dtype, "normal", kVocabulary));
    for (const char* input : {"sorted", "equal", "masked"})
      problems.push_back(shaped(Dtype::f32, input, kVocabulary));
    problems.push_back(shaped(Dtype::f32, "normal", {64, 4096}));
    problems.push_back(shaped(Dtype::f32, "normal", {1, 1 << 22}));
    // As the router of a mixture of experts.
    set(problems.emplace_back(shaped(Dtype::f32, "normal", {16384, 64})), "k", 8);
    return problems;
  }

  [[nodiscard]] std::vector<Problem> largest_problems() const override {
    return {shaped(Dtype::f32, "normal", {1, 1 << 26}),
            shaped(Dtype::bf16, "normal", {512, 131072})};
  }

  void settle(Problem& problem) const override {
    RowOperation::settle(problem);
    const std::size_t cols = problem.rows().cols;
    constexpr std::uint64_t kLongest = std::numeric_limits<std::uint32_t>::max();
    if (cols > kLongest) {
      throw UsageError("topk gives u32 indices, so a row has at most {} elements, not {}",
                       with_commas(kLongest), with_commas(cols));
    }
    const std::size_t k = k_of(problem);
    if (k == 0 || k > cols) {
      throw UsageError("--k must be from 1 to the row's length, {}, not {}", with_commas(cols),
                       with_commas(k));
    }
    set(problem, "k", static_cast<double>(k));
  }

  [[nodiscard]] std::uint64_t working_bytes(const Problem& problem) const override {
    // The reference, and the ranks and indices that it is chosen among.
    return 16 * bytes_of(outputs_of(problem)) + bytes_to_generate(problem);
  }

  [[nodiscard]] std::vector<Instance> corpus(const Problem& kind) const override {
    std::vector<Instance> instances = RowOperation::corpus(kind);
    const Dtype dtype = kind.types.dtype;
    const auto add = [&](Array x, std::size_t cols) {
      Instance& instance = instances.emplace_back(instance_at(kind, {}));
      instance.problem.n = x.size();
      set(instance.problem, kCols, static_cast<double>(cols));
      instance.inputs.push_back(std::move(x));
    };
    std::vector<std::uint64_t> neighbours;
    for (const auto [a, b] : key_neighbours(format_of(dtype)))
      neighbours.insert(neighbours.end(), {a, b, b, a});
    add(Array::of(dtype, neighbours), 2);
    for (const std::size_t cols : {40U, 700U, 4099U}) add(mixed_keys(dtype, 3 * cols), cols);

    // Kernels have paths for one, for a warp's or a block's worth, and for nearly all.
    std::size_t turn = 0;
    for (Instance& instance : instances) {
      const std::size_t cols = instance.problem.rows().cols;
      const std::array<std::size_t, 11> choices{50,           1,  cols, 8,   33,  2,
                                                cols / 2 + 1, 65, 5,    257, 1025};
      const std::size_t k = choices[turn++ % choices.size()];
      constexpr std::size_t kMost = 4099;
      set(instance.problem, "k", static_cast<double>(std::min({k, cols, kMost})));
    }
    return instances;
  }

  [[nodiscard]] Judges make_judges(const Problem& problem,
                                   const Operands& operands) const override {
    return judges(make_topk_judge(operands.front(), contract_of(problem)));
  }

  [[nodiscard]] bool vouches(const Problem& problem, const Operands& operands,
                             const Views& written) const override {
    return is_topk_of(operands.front().values, written.front(), contract_of(problem));
  }

  // Which of tied elements is taken is free, so what counts is the elements.
  [[nodiscard]] std::optional<Array> answer_in(const Problem& problem, const Operands& operands,
                                               ArrayView output) const override {
    const ArrayView x = operands.front().values;
    return Array::tabulate(x.dtype(), output.size(),
                           [=, k = k_of(problem), cols = problem.rows().cols](std::size_t i) {
                             return x[i / k * cols + output[i]];
                           });
  }

  [[nodiscard]] Readings readings() const override { return ordering_readings(); }

 private:
  static TopkContract contract_of(const Problem& problem) {
    return {problem.rows(), k_of(problem), ordering_of(problem)};
  }
};

const OperationRegistration topk_operation{310, std::make_unique<TopkOperation>()};

}  // namespace
}  // namespace ulpgate
