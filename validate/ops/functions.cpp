// The operations `exp`, `log`, `tanh`, `sigmoid`, `silu`, `gelu` and `gelu_tanh`.
#include "ulpgate/functions.h"

#include <cmath>
#include <numbers>

#include "core/text.h"
#include "core/usage_error.h"
#include "validate/edges.h"
#include "validate/ops/elementwise.h"
#include "validate/ops/function_judge.h"
#include "validate/ops/operand_corpus.h"

namespace ulpgate {
namespace {

double usual_ulps(Types types) { return size_of(types.dtype) == 2 ? 1 : 4; }

template <class Signature>
Declaration declare_function() {
  Declaration declaration = declare<Signature>();
  declaration.families.insert(declaration.families.end(), {"specials", "large", "tiny", "masked"});
  declaration.parameters = {{.name = "ulps",
                             .kind = ParameterKind::real,
                             .help = "A function's error: from 0.5 (default 4, or 1 for 16 bits)",
                             .usual = usual_ulps}};
  return declaration;
}

// Where a result, or an exponential or a power on the way to it, overflows, underflows or
// saturates.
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

// Where a reduction of the argument, or a choice between formulas, changes its course.
std::vector<double> seams_of(FloatFormat format, FunctionKind function) {
  std::vector<double> places;
  for (int bit = 1; bit <= format.fraction_bits + 1; ++bit) {
    places.insert(places.end(), {1 + std::ldexp(1.0, -bit), 1 - std::ldexp(1.0, -bit)});
  }
  for (int step = 1; step <= 16 * 32; ++step) places.push_back(step / 32.0);
  if (function == FunctionKind::log) {
    for (int exponent = format.tiny_exponent(); exponent <= format.max_exponent(); ++exponent) {
      for (const double seam : {std::numbers::sqrt2, 4.0 / 3, 1.5}) {
        places.push_back(std::ldexp(seam, exponent));
      }
    }
    return places;
  }
  // Past twice the greatest exponent, where one that is added to a float's bits wraps round.
  for (int quarter = 1; quarter <= 9 * format.max_exponent(); ++quarter) {
    places.push_back(quarter * std::numbers::ln2 / 4);
  }
  return places;
}

std::vector<std::uint64_t> around(FloatFormat format, const std::vector<double>& places) {
  std::vector<std::uint64_t> all;
  for (const double place : places) {
    std::vector<std::uint64_t> near;
    add_with_neighbours(format, place, near);
    all.insert(all.end(), near.begin(), near.end());
  }
  return all;
}

class FunctionOperation final : public ElementwiseOperation {
 public:
  FunctionOperation(Declaration declaration, FunctionKind function)
      : ElementwiseOperation(std::move(declaration)), function_(function) {}

  [[nodiscard]] std::vector<Problem> preset(Preset preset) const override {
    const auto in_cache = [&](Types each, const char* input) {
      return entry(each, input, 14, {usual_ulps(each)});
    };
    std::vector<Problem> problems{in_cache({Dtype::f32}, "normal")};
    if (preset == Preset::quick) return problems;
    for (const Types each : types) add_once(problems, in_cache(each, "normal"));
    for (const char* input : {"large", "tiny", "masked"})
      problems.push_back(in_cache({Dtype::f32}, input));
    return problems;
  }

  void settle(Problem& problem) const override {
    const double ulps = problem.value_of("ulps");
    if (ulps < 0.5) throw UsageError("--ulps must be at least 0.5, which is correct rounding");
  }

  [[nodiscard]] std::uint64_t working_bytes(const Problem& problem) const override {
    return 5 * (problem.types.dtype == Dtype::f64 ? sizeof(long double) : sizeof(double)) *
           problem.n;
  }

  [[nodiscard]] Array generate(const Problem& problem, std::size_t input) const override {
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

  [[nodiscard]] std::vector<Instance> corpus(const Problem& kind) const override {
    std::vector<Instance> instances = ElementwiseOperation::corpus(kind);
    const Dtype dtype = kind.types.dtype;
    const FloatFormat format = format_of(dtype);
    const std::vector<std::uint64_t> thresholds = around(format, thresholds_of(format));
    std::vector<Array> arrays;
    arrays.reserve(thresholds.size() + 2);
    for (const std::uint64_t value : thresholds) arrays.push_back(Array::of(dtype, {value}));
    // The corpus has every pattern of a 16-bit type already.
    if (size_of(dtype) > 2) {
      arrays.push_back(Array::of(dtype, thresholds));
      arrays.push_back(Array::of(dtype, around(format, seams_of(format, function_))));
      for (Instance& more : corpus_of_a_function(kind)) instances.push_back(std::move(more));
    }
    for (Instance& more : instances_of(kind, std::move(arrays)))
      instances.push_back(std::move(more));
    return instances;
  }

  [[nodiscard]] Judges make_judges(const Problem& problem,
                                   const Operands& operands) const override {
    return judges(make_function_judge(function_, operands.front(), problem.value_of("ulps")));
  }

 private:
  FunctionKind function_;
};

template <class Signature>
OperationRegistration register_function(FunctionKind function) {
  constexpr int kFirstPosition = 200;
  return {kFirstPosition + static_cast<int>(function),
          std::make_unique<FunctionOperation>(declare_function<Signature>(), function)};
}

[[maybe_unused]] const std::array function_operations{
    register_function<Exp>(FunctionKind::exp),
    register_function<Log>(FunctionKind::log),
    register_function<Tanh>(FunctionKind::tanh),
    register_function<Sigmoid>(FunctionKind::sigmoid),
    register_function<Silu>(FunctionKind::silu),
    register_function<Gelu>(FunctionKind::gelu),
    register_function<GeluTanh>(FunctionKind::gelu_tanh)};

}  // namespace
}  // namespace ulpgate
