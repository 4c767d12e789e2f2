// The operations `argmax` and `argmin`.
#include "core/text.h"
#include "core/usage_error.h"
#include "validate/numbers/rank.h"
#include "validate/ops/elementwise.h"
#include "validate/ops/extreme_inputs.h"
#include "validate/ops/long_inputs.h"
#include "validate/ops/ordering_inputs.h"
#include "validate/ops/orders.h"
#include "validate/ops/readings.h"

namespace ulpgate {
namespace {

// The first of the elements that a sort by `ordering` would put last.
std::size_t first_extreme(ArrayView x, Ordering ordering) {
  const FloatFormat format = format_of(x.dtype());
  std::size_t best = 0;
  std::int64_t best_rank = rank_of(format, x[0], ordering);
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (ordering.order == Order::numeric && format.is_nan(x[i])) return i;
    const std::int64_t rank = rank_of(format, x[i], ordering);
    if (rank <= best_rank) continue;
    best = i;
    best_rank = rank;
  }
  return best;
}

class ExtremeJudge final : public Judge {
 public:
  ExtremeJudge(Operand x, Ordering ordering)
      : x_(x), index_(Array::of(Dtype::u64, {first_extreme(x.values, ordering)})) {}

  [[nodiscard]] Findings judge(ArrayView output, Ftz /*ftz*/) const override {
    return compare_exactly(output, index_.view(), [&](std::size_t) {
      const std::string expected = element_text(x_, index_.view()[0]);
      return output[0] < x_.values.size() ? element_text(x_, output[0]) + ", " + expected
                                          : expected;
    });
  }

  [[nodiscard]] Array reference() const override { return index_; }

 private:
  Operand x_;
  Array index_;
};

class ExtremeOperation final : public Operation {
 public:
  ExtremeOperation(std::string_view op, Direction direction)
      : Operation({.name = std::string(op),
                   .outputs = {{kMainOutput, Dtype::u64,
                                [](const Problem&) { return std::uint64_t{1}; }}},
                   .parameters = {order_parameter(Order::numeric)},
                   .families = ordering_families()}),
        direction_(direction) {}

  [[nodiscard]] std::vector<Problem> preset(Preset preset) const override {
    std::vector<Problem> problems{direction_ == Direction::asc
                                      ? ordered(Dtype::f32, Order::numeric, "normal", 16)
                                      : ordered(Dtype::bf16, Order::total, "subnormal", 16)};
    if (preset == Preset::quick) return problems;
    for (const Types each : types) {
      for (const Order order : {Order::total, Order::numeric})
        add_once(problems, ordered(each.dtype, order, "normal", 16));
    }
    problems.push_back(ordered(Dtype::f32, Order::numeric, "subnormal", 16));
    problems.push_back(ordered(Dtype::f32, Order::numeric, "normal", 24));
    return problems;
  }

  [[nodiscard]] std::vector<Problem> largest_problems() const override {
    return {ordered(Dtype::f32, Order::numeric, "normal", 28)};
  }

  void settle(Problem& problem) const override {
    if (problem.n == 0)
      throw UsageError("{} needs at least one element, and its input is empty", name);
  }

  // What sorting takes, for the families `sorted` and `reversed`.
  [[nodiscard]] std::uint64_t working_bytes(const Problem& problem) const override {
    const bool sorts = problem.input == "sorted" || problem.input == "reversed";
    return sorts ? 16 * problem.n + bytes_of(inputs_of(problem)) : 0;
  }

  [[nodiscard]] Array generate(const Problem& problem, std::size_t /*input*/) const override {
    return generate_ordering_input(problem.input, problem.types.dtype, problem.n, problem.seed);
  }

  [[nodiscard]] std::vector<Instance> corpus(const Problem& kind) const override {
    return instances_of(kind, extreme_corpus(kind.types.dtype, direction_));
  }

  [[nodiscard]] std::vector<Recipe> corpus_at(const Problem& problem) const override {
    const Ordering ordering{order_of(problem), direction_};
    std::vector<Recipe> recipes;
    for (const auto make : {late_specials, last_by_an_ulp, winning_run}) {
      recipes.push_back(
          recipe_for(problem, [=] { return make(problem.types.dtype, problem.n, ordering); }));
    }
    return recipes;
  }

  [[nodiscard]] Judges make_judges(const Problem& problem,
                                   const Operands& operands) const override {
    return judges(
        std::make_unique<ExtremeJudge>(operands.front(), Ordering{order_of(problem), direction_}));
  }

  [[nodiscard]] Readings readings() const override { return ordering_readings(); }

 private:
  [[nodiscard]] Problem ordered(Dtype dtype, Order order, const std::string& input,
                                int log2_n) const {
    return entry({dtype}, input, log2_n, {number_of(order)});
  }

  Direction direction_;
};

const OperationRegistration argmax{
    30, std::make_unique<ExtremeOperation>(Argmax::name, Direction::asc)};
const OperationRegistration argmin{
    40, std::make_unique<ExtremeOperation>(Argmin::name, Direction::desc)};

}  // namespace
}  // namespace ulpgate
