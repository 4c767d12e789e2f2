// The operations `lt`, `le`, `gt`, `ge`, `eq` and `ne`.
#include "core/text.h"
#include "validate/numbers/rank.h"
#include "validate/ops/elementwise.h"
#include "validate/ops/orders.h"

namespace ulpgate {
namespace {

// The answer for each way that x may stand to y.
struct TruthTable {
  bool less = false;
  bool equal = false;
  bool greater = false;
  bool unordered = false;
};

constexpr bool reference_comparison(FloatFormat format, std::uint64_t x, std::uint64_t y,
                                    Order order, TruthTable table) {
  if (order == Order::ieee && (format.is_nan(x) || format.is_nan(y))) return table.unordered;
  const std::int64_t rank_x = rank_of(format, x, {order});
  const std::int64_t rank_y = rank_of(format, y, {order});
  if (rank_x == rank_y) return table.equal;
  return rank_x < rank_y ? table.less : table.greater;
}

class ComparisonOperation final : public ElementwiseOperation {
 public:
  // `dtype` and `order` make its entry in `quick`.
  ComparisonOperation(Declaration declaration, TruthTable table, Dtype dtype, Order order)
      : ElementwiseOperation(std::move(declaration), hard_comparisons), table_(table) {
    outputs.front().type = Dtype::u8;
    parameters = {order_parameter(Order::ieee)};
    quick_ = entry({dtype}, "bits", 16, {number_of(order)});
  }

  [[nodiscard]] std::vector<Problem> preset(Preset preset) const override {
    std::vector<Problem> problems{quick_};
    if (preset == Preset::quick) return problems;
    for (const Types each : types) {
      for (const double order : parameters.front().values) {
        add_once(problems, entry(each, "normal", 16, {order}));
      }
    }
    problems.push_back(entry({Dtype::f32}, "subnormal", 16, {number_of(Order::ieee)}));
    return problems;
  }

  [[nodiscard]] std::vector<Problem> largest_problems() const override {
    return {entry(quick_.types, "normal", 26, arguments(quick_))};
  }

  [[nodiscard]] Judges make_judges(const Problem& problem,
                                   const Operands& operands) const override {
    const ArrayView x = operands[0].values;
    const ArrayView y = operands[1].values;
    return judges(make_exact_judge(
        operands, with_format_of(problem.types.dtype, [&]<FloatFormat kFormat> {
          return Array::tabulate(Dtype::u8, problem.n,
                                 [x, y, order = order_of(problem), table = table_](std::size_t i) {
                                   return reference_comparison(kFormat, x.at<kFormat.width()>(i),
                                                               y.at<kFormat.width()>(i), order,
                                                               table);
                                 });
        })));
  }

 private:
  TruthTable table_;
  Problem quick_;
};

template <class Signature>
OperationRegistration comparison(TruthTable table, Dtype dtype, Order order) {
  return {100, std::make_unique<ComparisonOperation>(declare<Signature>(2), table, dtype, order)};
}

[[maybe_unused]] const std::array comparison_operations{
    comparison<Lt>({.less = true}, Dtype::f32, Order::total),
    comparison<Le>({.less = true, .equal = true}, Dtype::f16, Order::ieee),
    comparison<Gt>({.greater = true}, Dtype::bf16, Order::total),
    comparison<Ge>({.equal = true, .greater = true}, Dtype::f64, Order::ieee),
    comparison<Eq>({.equal = true}, Dtype::f32, Order::ieee),
    comparison<Ne>({.less = true, .greater = true, .unordered = true}, Dtype::bf16, Order::ieee)};

}  // namespace
}  // namespace ulpgate
