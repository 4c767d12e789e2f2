#include "validate/ops/function_operation.h"

#include <cmath>
#include <numbers>

#include "validate/ops/function_judge.h"
#include "validate/ops/ulps.h"

namespace ulpgate {
namespace {

Declaration with_ulps(Declaration declaration, decltype(Parameter::by_type) usual) {
  declaration.families.insert(declaration.families.end(), {"specials", "large", "tiny", "masked"});
  declaration.parameters = {ulps_parameter(usual)};
  return declaration;
}

}  // namespace

FunctionOperation::FunctionOperation(Declaration declaration, FunctionKind function,
                                     decltype(Parameter::by_type) usual_ulps)
    : ElementwiseOperation(with_ulps(std::move(declaration), usual_ulps), hard_comparisons),
      function_(function) {}

void FunctionOperation::settle(Problem& problem) const { require_possible_ulps(problem); }

std::uint64_t FunctionOperation::working_bytes(const Problem& problem) const {
  return 5 * (problem.types.dtype == Dtype::f64 ? sizeof(long double) : sizeof(double)) * problem.n;
}

Array FunctionOperation::generate(const Problem& problem, std::size_t input) const {
  const FloatFormat format = format_of(problem.types.dtype);
  const std::string& family = problem.input;
  if (family == "bits" || family == "subnormal" || family == "specials") {
    return ElementwiseOperation::generate(problem, input);
  }
  double scale = family == "large" ? 64 : 1;
  if (family == "tiny") scale = std::ldexp(1.0, format.min_exponent() * 3 / 4);
  const bool is_masked = family == "masked";
  return Array::draw(problem.types.dtype, problem.n, problem.seed, [&](Random& random) {
    if (is_masked && random.below(2) == 0) return format.sign_bit() | format.infinity();
    const double value = scale * random.normal();
    return format.from_double(function_ == FunctionKind::log ? std::abs(value) : value);
  });
}

Judges FunctionOperation::make_judges(const Problem& problem, const Operands& operands) const {
  return judges(make_function_judge(function_, operands, problem.value_of(kUlps)));
}

std::vector<double> thresholds_of(FloatFormat format) {
  std::vector<double> places;
  for (const int exponent :
       {format.max_exponent() + 1, format.max_exponent(), format.min_exponent(),
        format.tiny_exponent(), format.tiny_exponent() - 1, format.fraction_bits + 1,
        format.fraction_bits + 2}) {
    const double logarithm = std::abs(exponent) * std::numbers::ln2;
    // Of exp itself, of the exp(2x) in tanh, and of the exp(-x^2 / 2) in gelu.
    places.insert(places.end(), {logarithm, logarithm / 2, std::sqrt(2 * logarithm)});
  }
  const double largest = format.to_double(format.largest());
  places.insert(places.end(), {std::sqrt(largest), std::cbrt(largest)});
  return places;
}

}  // namespace ulpgate
