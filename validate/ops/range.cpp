// The operation `range`.
#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "core/usage_error.h"
#include "ulpgate/signatures.h"
#include "validate/edges.h"
#include "validate/operation.h"
#include "validate/ops/range_bound.h"
#include "validate/ops/range_judge.h"

namespace ulpgate {
namespace {

// Partial sums are exact up to 2^24 elements, so even a running sum is right.
constexpr Progression kDyadic{0, 0x1p-10};
constexpr Progression kDecimal{-10, 0.01};

Progression progression_of(const Problem& problem) {
  if (problem.bounds) return {problem.bounds->start, problem.bounds->step};
  return problem.input == "dyadic" ? kDyadic : kDecimal;
}

std::uint64_t length_of(const RangeBounds& bounds) {
  if (!std::isfinite(bounds.start) || !std::isfinite(bounds.stop) || !std::isfinite(bounds.step)) {
    throw UsageError("a range's start, stop and step must be finite, not {}, {} and {}",
                     bounds.start, bounds.stop, bounds.step);
  }
  if (bounds.step == 0) throw UsageError("a range's step must not be zero");
  const double length = std::max(0.0, std::ceil((bounds.stop - bounds.start) / bounds.step));
  if (length > static_cast<double>(kMaxElements)) {
    throw UsageError("the range from {} to {} by {} has {:.3g} elements; the limit is {}",
                     bounds.start, bounds.stop, bounds.step, length, with_commas(kMaxElements));
  }
  return static_cast<std::uint64_t>(length);
}

void refuse_overflow(const Problem& problem) {
  const FloatFormat compute = compute_format_of(problem.types.dtype);
  const auto refuse = [&](std::string_view what, double value, std::uint64_t count) {
    if (compute.is_finite(compute.round(ExactSum().add(value, count).leading_bits()))) return;
    throw UsageError("the range's {} overflows {}, the type that it is computed in", what,
                     problem.types.dtype == Dtype::f64 ? "f64" : "f32");
  };
  const Progression progression = progression_of(problem);
  refuse("start", progression.start, 1);
  refuse("step", progression.step, 1);
  refuse("(length - 1) * step", progression.step, std::max<std::uint64_t>(problem.n, 1) - 1);
}

struct Edge {
  Progression progression;
  std::size_t n;
};

std::vector<Edge> edges_of_range(Dtype dtype) {
  const FloatFormat output = format_of(dtype);
  const FloatFormat compute = compute_format_of(dtype);
  const double tiny = compute.to_double(1);
  const double smallest = compute.to_double(compute.smallest_normal());
  const double largest = compute.to_double(compute.infinity() - 1);
  const double output_tiny = output.to_double(1);
  std::vector<Edge> edges{
      {kDecimal, 2000},                         // a running sum drifts
      {{5, -0.007}, 1429},                      // counting back from the far end loses the bound
      {{2049, -1}, 2050},                       // a step taken from two f16 elements is 0
      {{-0.0, 1}, 70'000},                      // past what a 16-bit index or sum can count
      {{1e8, 0.3}, 1000},                       // the step is below an ulp of the start
      {{1e-20, 1.0 / 3}, 1000},                 // the start is below an ulp of the step
      {{0.1, 0.1}, 40'000},                     // a running sum drifts far enough to show in bf16
      {{1000, 1e-4}, 40'000},                   // each addition rounds the same way
      {{-1, 0x1p-10}, 2049},                    // hits zero exactly
      {{1, 0x1p-12}, 5000},                     // hits the ties of the 16-bit types
      {{65'000, 8}, 200},                       // overflows f16
      {{-largest / 2, largest / 128}, 127},     // spans most of the compute type
      {{0, 64 * tiny}, 40'000},                 // subnormal on every thread
      {{-1000 * tiny, 64 * tiny}, 100},         // a subnormal start and step
      {{-20 * smallest, 1.03 * smallest}, 40},  // normal parameters, a subnormal result
      {{3 * smallest, -smallest / 16}, 100},    // a normal start, a subnormal step
      {{-300 * output_tiny, 7 * output_tiny}, 400},  // through the output type's subnormals
  };
  if (dtype != Dtype::f64) {
    edges.push_back({{1e-50, 1e-52}, 100});                 // the parameters narrow to zero
    edges.push_back({{0.9 * largest, largest / 100}, 20});  // overflows the compute type
  }
  for (const std::size_t n : corpus_lengths()) {
    edges.push_back({kDyadic, n});
    edges.push_back({n % 2 == 0 ? kDecimal : Progression{7.3, -0.37}, n});
  }
  return edges;
}

Problem preset_entry(Dtype dtype, const std::string& input, int log2_n) {
  return {.op = std::string(Range::name),
          .types = {dtype},
          .input = input,
          .n = std::uint64_t{1} << log2_n};
}

class RangeOperation final : public Operation {
 public:
  [[nodiscard]] std::string name() const override { return std::string(Range::name); }

  [[nodiscard]] Axes axes() const override {
    return {.input = {{"dyadic", "decimal"}, {"dyadic", "decimal"}}, .operands = 0};
  }

  [[nodiscard]] std::vector<Problem> preset(Preset preset) const override {
    std::vector<Problem> problems{preset_entry(Dtype::f32, "dyadic", 20),
                                  preset_entry(Dtype::f32, "decimal", 20),
                                  // Eigen's LinSpaced passes the other two, and fails this one.
                                  {.op = name(), .bounds = RangeBounds{5, -5, -1.4e-5}}};
    if (preset == Preset::quick) return problems;

    const Axes all = axes();
    for (const std::string& input : all.input.all) {
      for (const Types types : all.types) add_once(problems, preset_entry(types.dtype, input, 20));
      for (const int log2_n : {10, 14, 16, 22, 24}) {
        problems.push_back(preset_entry(Dtype::f32, input, log2_n));
      }
    }
    return problems;
  }

  [[nodiscard]] std::vector<Problem> gpu_preset(Preset preset) const override {
    if (preset == Preset::quick) return {preset_entry(Dtype::f32, "dyadic", 28)};
    return {preset_entry(Dtype::f32, "dyadic", 26), preset_entry(Dtype::f32, "dyadic", 28),
            preset_entry(Dtype::bf16, "dyadic", 28), preset_entry(Dtype::f64, "dyadic", 28)};
  }

  void settle(Problem& problem) const override {
    if (problem.bounds) {
      problem.n = length_of(*problem.bounds);
      problem.input = name_of(*problem.bounds);
    }
    refuse_overflow(problem);
  }

  [[nodiscard]] Dtype output_type(const Problem& problem) const override {
    return problem.types.dtype;
  }

  [[nodiscard]] std::uint64_t working_bytes(const Problem& /*problem*/) const override { return 0; }

  [[nodiscard]] detail::Call parameters(const Problem& problem) const override {
    return {.progression = progression_of(problem)};
  }

  [[nodiscard]] Array generate(const Problem& problem) const override {
    return {problem.types.dtype};
  }

  [[nodiscard]] std::vector<Instance> corpus(const Problem& kind) const override {
    std::vector<Instance> instances;
    for (const Edge& edge : edges_of_range(kind.types.dtype)) {
      const auto [start, step] = edge.progression;
      Problem problem = kind;
      problem.bounds = {start, start + (static_cast<double>(edge.n) - 0.5) * step, step};
      settle(problem);
      instances.push_back({problem, generate(problem)});
    }
    return instances;
  }

  [[nodiscard]] std::unique_ptr<Judge> make_judge(const Problem& problem,
                                                  Operands /*operands*/) const override {
    return make_range_judge(problem.types.dtype, progression_of(problem), problem.n);
  }
};

const OperationRegistration registration{50, std::make_unique<RangeOperation>()};

}  // namespace
}  // namespace ulpgate
