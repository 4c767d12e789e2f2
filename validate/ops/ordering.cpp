// The operations `sort` and `argsort`.
#include <limits>

#include "core/text.h"
#include "core/usage_error.h"
#include "ulpgate/signatures.h"
#include "validate/ops/elementwise.h"
#include "validate/ops/long_inputs.h"
#include "validate/ops/ordering_checks.h"
#include "validate/ops/ordering_inputs.h"
#include "validate/ops/ordering_judges.h"
#include "validate/ops/orders.h"
#include "validate/ops/readings.h"

namespace ulpgate {
namespace {

class OrderingOperation : public Operation {
 public:
  OrderingOperation(std::string_view op, std::optional<Dtype> output)
      : Operation({.name = std::string(op),
                   .outputs = {{kMainOutput, output}},
                   .parameters = {order_parameter(Order::numeric), direction_parameter()},
                   .families = ordering_families()}) {}

  // A rank and a payload for each element, the reference, and the unsorted form of `sorted`.
  [[nodiscard]] std::uint64_t working_bytes(const Problem& problem) const override {
    return 16 * problem.n + bytes_of(outputs_of(problem)) + bytes_of(inputs_of(problem));
  }

  [[nodiscard]] Array generate(const Problem& problem, std::size_t /*input*/) const override {
    return generate_ordering_input(problem.input, problem.types.dtype, problem.n, problem.seed);
  }

  [[nodiscard]] std::vector<Instance> corpus(const Problem& kind) const override {
    return instances_of(kind, ordering_corpus(kind.types.dtype));
  }

  [[nodiscard]] std::vector<Recipe> corpus_at(const Problem& timed) const override {
    const Dtype dtype = timed.types.dtype;
    return {recipe_for(timed, [=] { return mixed_keys(dtype, timed.n); }),
            recipe_for(timed, [=] { return two_staircases(dtype, timed.n, ordering_of(timed)); })};
  }

  [[nodiscard]] Readings readings() const override { return ordering_readings(); }

 protected:
  [[nodiscard]] Problem problem(Dtype dtype, Order order, const std::string& input, int log2_n,
                                Direction direction = Direction::asc) const {
    return entry({dtype}, input, log2_n, {number_of(order), number_of(direction)});
  }

  // What `full` has of both operations.
  void add_every_type(std::vector<Problem>& problems) const {
    for (const auto& [dtype, to] : types) {
      add_once(problems, problem(dtype, Order::total, "normal", 20));
      add_once(problems, problem(dtype, Order::numeric, "normal", 18));
      add_once(problems, problem(dtype, Order::numeric, "specials", 18, Direction::desc));
    }
    for (const std::string& input : ordering_families()) {
      add_once(problems, problem(Dtype::f32, Order::total, input, 18));
    }
  }
};

class SortOperation final : public OrderingOperation {
 public:
  SortOperation() : OrderingOperation(Sort::name, std::nullopt) {}

  [[nodiscard]] std::vector<Problem> preset(Preset preset) const override {
    std::vector<Problem> problems{problem(Dtype::f32, Order::total, "normal", 18),
                                  problem(Dtype::bf16, Order::total, "normal", 17),
                                  problem(Dtype::f32, Order::numeric, "specials", 17)};
    if (preset == Preset::quick) return problems;
    add_every_type(problems);
    for (const int log2_n : {10, 14, 16, 20, 22, 24}) {
      add_once(problems, problem(Dtype::f32, Order::total, "normal", log2_n));
    }
    for (const char* input : {"bits", "few", "cluster"}) {
      problems.push_back(problem(Dtype::f64, Order::total, input, 18));
    }
    return problems;
  }

  [[nodiscard]] std::vector<Problem> largest_problems() const override {
    return {problem(Dtype::f32, Order::total, "normal", 26),
            problem(Dtype::f32, Order::total, "normal", 28),
            problem(Dtype::f32, Order::numeric, "normal", 28),
            problem(Dtype::f64, Order::total, "normal", 28),
            problem(Dtype::bf16, Order::total, "normal", 28),
            problem(Dtype::f16, Order::total, "normal", 28),
            problem(Dtype::f16, Order::total, "bits", 28),
            problem(Dtype::f16, Order::total, "few", 28)};
  }

  [[nodiscard]] Judges make_judges(const Problem& problem,
                                   const Operands& operands) const override {
    return judges(make_sort_judge(operands.front(), ordering_of(problem)));
  }

  [[nodiscard]] bool vouches(const Problem& problem, const Operands& operands,
                             const Views& written) const override {
    return is_sort_of(operands.front().values, written.front(), ordering_of(problem));
  }
};

class ArgsortOperation final : public OrderingOperation {
 public:
  ArgsortOperation() : OrderingOperation(Argsort::name, Dtype::u32) {}

  [[nodiscard]] std::vector<Problem> preset(Preset preset) const override {
    std::vector<Problem> problems{problem(Dtype::f32, Order::numeric, "normal", 16)};
    if (preset == Preset::quick) return problems;
    add_every_type(problems);
    for (const int log2_n : {10, 14, 22}) {
      problems.push_back(problem(Dtype::f32, Order::total, "normal", log2_n));
    }
    return problems;
  }

  [[nodiscard]] std::vector<Problem> largest_problems() const override {
    return {problem(Dtype::f32, Order::numeric, "normal", 24),
            problem(Dtype::f32, Order::numeric, "normal", 28)};
  }

  void settle(Problem& problem) const override {
    constexpr std::uint64_t kLongest = std::numeric_limits<std::uint32_t>::max();
    if (problem.n > kLongest) {
      throw UsageError("argsort gives u32 indices, so it takes at most {} elements, not {}",
                       with_commas(kLongest), with_commas(problem.n));
    }
  }

  [[nodiscard]] Judges make_judges(const Problem& problem,
                                   const Operands& operands) const override {
    return judges(make_argsort_judge(operands.front(), ordering_of(problem)));
  }

  [[nodiscard]] bool vouches(const Problem& problem, const Operands& operands,
                             const Views& written) const override {
    return is_argsort_of(operands.front().values, written.front(), ordering_of(problem));
  }
};

const OperationRegistration sort_operation{10, std::make_unique<SortOperation>()};
const OperationRegistration argsort_operation{20, std::make_unique<ArgsortOperation>()};

}  // namespace
}  // namespace ulpgate
