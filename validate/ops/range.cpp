// The operation `range`.
#include <algorithm>
#include <bit>
#include <cmath>

#include "core/text.h"
#include "core/usage_error.h"
#include "ulpgate/signatures.h"
#include "validate/edges.h"
#include "validate/numbers/value_text.h"
#include "validate/operation.h"
#include "validate/ops/range_bound.h"
#include "validate/ops/range_judge.h"

namespace ulpgate {
namespace {

// Partial sums are exact up to 2^24 elements, so even a running sum is right.
constexpr Progression kDyadic{0, 0x1p-10};
constexpr Progression kDecimal{-10, 0.01};

struct RangeBounds {
  double start;
  double stop;
  double step;
};

std::optional<RangeBounds> range_bounds_of(const Problem& problem) {
  if (problem.settings.empty()) return std::nullopt;
  return {{problem.value_of("start"), problem.value_of("stop"), problem.value_of("step")}};
}

// Every element and partial sum is a multiple of one power of two, and at most 2^24 of it.
Progression another_dyadic(std::uint64_t n, Random& random) {
  constexpr std::uint64_t kExact = std::uint64_t{1} << 24;
  const std::uint64_t length = std::clamp<std::uint64_t>(n, 1, kExact);
  const std::uint64_t units = 1 + random.below(kExact / length);
  const double unit = (random.below(2) == 0 ? kDyadic.step : -kDyadic.step) /
                      static_cast<double>(std::bit_ceil(units) << random.below(3));
  return {-unit * static_cast<double>(random.below(length * units)),
          unit * static_cast<double>(units)};
}

Progression another_decimal(Random& random) {
  return {-static_cast<double>(5'000 + random.below(10'000)) / 1e3,
          static_cast<double>(5'000 + random.below(10'000)) / 1e6};
}

Progression progression_of(const Problem& problem) {
  if (const auto bounds = range_bounds_of(problem)) return {bounds->start, bounds->step};
  const bool is_dyadic = problem.input == "dyadic";
  if (problem.seed == kDefaultSeed) return is_dyadic ? kDyadic : kDecimal;
  Random random(problem.seed);
  return is_dyadic ? another_dyadic(problem.n, random) : another_decimal(random);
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
  // Each bit of the start and of the step, alone beside the leading one.
  for (int bit = 1; bit <= compute.fraction_bits; ++bit) {
    const double value = 1 + std::ldexp(1.0, -bit);
    edges.push_back({{value, -0x1p-8}, kPositions});
    edges.push_back({{0, -value}, kPositions});
  }
  for (const std::size_t n : corpus_lengths()) {
    edges.push_back({kDyadic, n});
    edges.push_back({n % 2 == 0 ? kDecimal : Progression{7.3, -0.37}, n});
  }
  return edges;
}

Parameter bound_parameter(const char* name, const char* help, std::vector<double> defaults = {}) {
  return {name, ParameterKind::real, Role::bound, help, {}, {}, std::move(defaults)};
}

class RangeOperation final : public Operation {
 public:
  RangeOperation()
      : Operation(
            {.name = std::string(Range::name),
             .inputs = {},
             .parameters = {bound_parameter("start", "A range's first value (default 0)", {0}),
                            bound_parameter("stop", "The value that it stops short of"),
                            bound_parameter("step", "Its step (default 1)", {1})},
             .families = {"dyadic", "decimal"},
             .default_families = {"dyadic", "decimal"}}) {}

  [[nodiscard]] std::vector<Problem> preset(Preset preset) const override {
    std::vector<Problem> problems{entry({Dtype::f32}, "dyadic", 18),
                                  // Eigen's LinSpaced passes the families, and fails this one.
                                  {.op = name, .settings = settings({5, -5, -1.4e-5})}};
    if (preset == Preset::quick) return problems;

    for (const std::string& input : families) {
      for (const Types each : types) add_once(problems, entry(each, input, 20));
      for (const int log2_n : {10, 14, 16, 22, 24}) {
        problems.push_back(entry({Dtype::f32}, input, log2_n));
      }
    }
    return problems;
  }

  [[nodiscard]] std::vector<Problem> largest_problems() const override {
    return {entry({Dtype::f32}, "dyadic", 26), entry({Dtype::f32}, "dyadic", 28),
            entry({Dtype::bf16}, "dyadic", 28), entry({Dtype::f64}, "dyadic", 28)};
  }

  void settle(Problem& problem) const override {
    if (const auto bounds = range_bounds_of(problem)) {
      problem.n = length_of(*bounds);
      problem.input = join(words_of(problem.settings), "_");
    }
    refuse_overflow(problem);
  }

  [[nodiscard]] std::uint64_t working_bytes(const Problem& /*problem*/) const override { return 0; }

  [[nodiscard]] std::vector<double> arguments(const Problem& problem) const override {
    const auto [start, step] = progression_of(problem);
    return {start, step};
  }
  [[nodiscard]] Names argument_names() const override { return {"start", "step"}; }

  [[nodiscard]] Array generate(const Problem& problem, std::size_t /*input*/) const override {
    return {problem.types.dtype};
  }

  [[nodiscard]] std::vector<Instance> corpus(const Problem& kind) const override {
    std::vector<Instance> instances;
    for (const Edge& edge : edges_of_range(kind.types.dtype)) {
      instances.push_back(instance_of(kind.types, edge));
    }
    return instances;
  }

  // The families rise from a small start. This one falls, and crosses zero late, where the error of
  // the product is largest beside the value.
  [[nodiscard]] std::vector<Recipe> corpus_at(const Problem& problem) const override {
    const double step = -1000.1 / static_cast<double>(problem.n + 1);
    return {[this, types = problem.types, edge = Edge{{730.3, step}, problem.n}] {
      return instance_of(types, edge);
    }};
  }

  [[nodiscard]] Judges make_judges(const Problem& problem,
                                   const Operands& /*operands*/) const override {
    return judges(make_range_judge(problem.types.dtype, progression_of(problem), problem.n));
  }

  [[nodiscard]] Names remarks_on(const Problem& problem, ArrayView reference) const override {
    const auto bounds = range_bounds_of(problem);
    if (!bounds || problem.n == 0) return {};
    const FloatFormat format = format_of(reference.dtype());
    const double last = format.to_double(reference[problem.n - 1]);
    const double stop = format.to_double(format.from_double(bounds->stop));
    if (bounds->step > 0 ? last < stop : last > stop) return {};
    return {fmt::format(
        "Rounding puts the stop, {}, into the range: (stop - start) / step is {} in f64, which "
        "makes {}, and the last is {} in {}.",
        bounds->stop, (bounds->stop - bounds->start) / bounds->step, counted(problem.n, "element"),
        decimal_text(reference.dtype(), reference[problem.n - 1]), name_of(reference.dtype()))};
  }

 private:
  [[nodiscard]] Instance instance_of(Types of, const Edge& edge) const {
    const auto [start, step] = edge.progression;
    const double stop = start + (static_cast<double>(edge.n) - 0.5) * step;
    Problem problem{.op = name, .types = of, .settings = settings({start, stop, step})};
    settle(problem);
    return {problem};
  }
};

const OperationRegistration range_operation{50, std::make_unique<RangeOperation>()};

}  // namespace
}  // namespace ulpgate
