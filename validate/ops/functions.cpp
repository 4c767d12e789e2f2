// The operations `exp`, `log`, `tanh`, `sigmoid`, `silu`, `gelu` and `gelu_tanh`.
#include "ulpgate/functions.h"

#include <cmath>
#include <numbers>

#include "core/text.h"
#include "validate/edges.h"
#include "validate/ops/function_operation.h"
#include "validate/ops/operand_corpus.h"

namespace ulpgate {
namespace {

std::vector<double> usual_ulps(Types types) { return {size_of(types.dtype) == 2 ? 1.0 : 4.0}; }

// The bound of `full` for variants that give up half of an f32's digits for speed.
constexpr double kRoughUlps = 4096;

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

class UnaryFunction final : public FunctionOperation {
 public:
  UnaryFunction(Declaration declaration, FunctionKind function)
      : FunctionOperation(std::move(declaration), function, usual_ulps) {}

  [[nodiscard]] std::vector<Problem> preset(Preset preset) const override {
    const auto in_cache = [&](Types each, const char* input) {
      return entry(each, input, 14, usual_ulps(each));
    };
    std::vector<Problem> problems{in_cache({Dtype::f32}, "normal")};
    if (preset == Preset::quick) return problems;
    for (const Types each : types) add_once(problems, in_cache(each, "normal"));
    for (const char* input : {"large", "tiny", "masked"})
      problems.push_back(in_cache({Dtype::f32}, input));
    problems.push_back(entry({Dtype::f32}, "normal", 14, {kRoughUlps}));
    return problems;
  }

  [[nodiscard]] std::vector<Problem> largest_problems() const override {
    return {entry({Dtype::bf16}, "normal", 26, {1})};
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
      arrays.push_back(Array::of(dtype, around(format, seams_of(format, function()))));
      for (Instance& more : corpus_of_a_function(kind)) instances.push_back(std::move(more));
    }
    for (Instance& more : instances_of(kind, std::move(arrays)))
      instances.push_back(std::move(more));
    return instances;
  }
};

template <class Signature>
OperationRegistration register_function(FunctionKind function) {
  constexpr int kFirstPosition = 200;
  return {kFirstPosition + static_cast<int>(function),
          std::make_unique<UnaryFunction>(declare<Signature>(), function)};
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
