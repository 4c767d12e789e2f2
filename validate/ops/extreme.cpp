// The operations `argmax` and `argmin`.
#include "core/text.h"
#include "core/usage_error.h"
#include "validate/edges.h"
#include "validate/numbers/rank.h"
#include "validate/ops/elementwise.h"
#include "validate/ops/ordering_inputs.h"
#include "validate/ops/orders.h"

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

// A sort's corpus nearly always has its extreme near the start, where a NaN soon turns up. These
// hold one of two rivals far in, and the other after it, among values that lose to both.
void add_late_rivals(Dtype dtype, Direction direction, std::vector<Array>& arrays) {
  const FloatFormat format = format_of(dtype);
  const std::vector<std::uint64_t> specials = special_values(format);
  const std::uint64_t losing_sign = direction == Direction::asc ? format.sign_bit() : 0;
  Random random(kCorpusSeed);
  for (const std::size_t n : corpus_lengths()) {
    if (n < 2) continue;
    const std::uint64_t zero = random.bits() & format.sign_bit();
    const std::uint64_t special = random.pick(specials);
    const std::array<std::array<std::uint64_t, 2>, 4> rivals{{
        {special, special},
        {zero, zero ^ format.sign_bit()},
        {zero, 1 | (losing_sign ^ format.sign_bit())},
        {random.pick(specials), random.pick(specials)},
    }};
    for (const auto& pair : rivals) {
      const std::size_t second = random.below(2) == 0 ? n - 1 : 1 + random.below(n - 1);
      const std::size_t first = random.below(second);
      const std::uint64_t two = format.from_double(2);
      arrays.push_back(Array::generate(dtype, n, [&](std::size_t i) {
        if (i == first || i == second) return pair[i == first ? 0 : 1];
        return losing_sign | (two + random.below(format.smallest_normal()));
      }));
    }
  }
}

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

  [[nodiscard]] std::vector<Problem> gpu_preset(Preset preset) const override {
    if (preset == Preset::quick) return {};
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
    std::vector<Array> arrays = ordering_corpus(kind.types.dtype);
    std::erase_if(arrays, [](const Array& x) { return x.size() == 0; });
    add_late_rivals(kind.types.dtype, direction_, arrays);
    return instances_of(kind, std::move(arrays));
  }

  [[nodiscard]] Judges make_judges(const Problem& problem,
                                   const Operands& operands) const override {
    return judges(
        std::make_unique<ExtremeJudge>(operands.front(), Ordering{order_of(problem), direction_}));
  }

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
