// The operation `cast`: truncate toward zero, saturate, and NaN to 0.
#include <algorithm>
#include <bit>
#include <cmath>

#include "core/text.h"
#include "ulpgate/exact.h"
#include "validate/edges.h"
#include "validate/numbers/integer_format.h"
#include "validate/numbers/normal_array.h"
#include "validate/ops/elementwise.h"
#include "validate/ops/long_inputs.h"
#include "validate/ops/readings.h"

namespace ulpgate {
namespace {

constexpr std::uint64_t reference_cast(FloatFormat format, std::uint64_t bits,
                                       IntegerLimits limits) {
  if (format.is_nan(bits)) return 0;
  const Unpacked x = format.unpack(bits);
  const int whole_bits = x.exponent + 64 - std::countl_zero(x.significand);
  if (!format.is_finite(bits) || whole_bits > 64) {
    return static_cast<std::uint64_t>(x.negative ? limits.lowest : limits.highest);
  }
  if (whole_bits <= 0) return 0;
  const std::uint64_t whole =
      x.exponent >= 0 ? x.significand << x.exponent : x.significand >> -x.exponent;
  return x.negative ? -std::min(whole, static_cast<std::uint64_t>(-limits.lowest))
                    : std::min(whole, static_cast<std::uint64_t>(limits.highest));
}

// Within the range of `to`, and of f16.
std::uint64_t value_in_range(FloatFormat format, Dtype to, double normal) {
  if (to == Dtype::u8) return format.from_double(std::min(64 * std::abs(normal), 255.0));
  if (to == Dtype::i8) return format.from_double(std::clamp(32 * normal, -128.0, 127.0));
  return format.from_double(1000 * (is_unsigned(to) ? std::abs(normal) : normal));
}

// The same for the corpus, where the distribution does not matter and the time does.
std::uint64_t any_in_range(FloatFormat format, Dtype to, Random& random) {
  const std::uint64_t bits = random.bits();
  return format.round({!is_unsigned(to) && bits % 2 == 1, bits >> 1, size_of(to) == 1 ? -56 : -51});
}

// The special floats, and the values at which saturation to `to` begins.
std::vector<std::uint64_t> specials_of_cast(FloatFormat format, Dtype to) {
  std::vector<std::uint64_t> values = special_values(format);
  add_with_neighbours(format, static_cast<double>(limits_of(to).highest) + 1, values);
  return values;
}

// Where truncation parts from rounding, where a narrower integer would wrap, and each count by
// which a mantissa may be shifted.
std::vector<std::uint64_t> boundaries_of_cast(FloatFormat format) {
  std::vector<std::uint64_t> values = special_values(format);
  for (int power = -2; power <= 66; ++power) {
    const double at = std::ldexp(1.0, power);
    for (const double value : {at, at + 0.5, at + 1, 1.5 * at}) {
      add_with_neighbours(format, value, values);
    }
    if (power > 0) add_with_neighbours(format, at - 1, values);
    if (power >= 0) add_with_neighbours(format, at - 0.5, values);
  }
  return values;
}

ValueCases lone_bits_of_cast(FloatFormat format, Dtype to) {
  const auto highest = static_cast<std::uint64_t>(limits_of(to).highest);
  ValueCases cases = powers_and_lone_bits(format, static_cast<int>(std::bit_width(highest)));
  // Any one bit of the fraction makes a NaN of an infinity.
  for (std::uint64_t bit = 1; bit < format.smallest_normal(); bit *= 2) {
    cases.add(format.infinity() | bit);
    cases.add(format.infinity() | bit | format.sign_bit());
  }
  return cases;
}

constexpr Types kUsualCast{Dtype::f32, Dtype::i32};

class CastOperation final : public ElementwiseOperation {
 public:
  CastOperation() : ElementwiseOperation(declare<Cast, FurtherCast>()) {
    families = {"normal", "nan1", "nan50", "bits"};
  }

  [[nodiscard]] std::vector<Problem> preset(Preset preset) const override {
    std::vector<Problem> problems;
    // A GPU gets the first at a greater length, and its branches diverge only on that.
    for (const char* input : {"nan50", "normal"}) problems.push_back(entry(kUsualCast, input, 18));
    // Only this has values out of range, where nan_check fails.
    problems.push_back(entry(kUsualCast, "bits", 14));
    if (preset == Preset::quick) return problems;

    for (const char* input : {"bits", "nan1"}) problems.push_back(entry(kUsualCast, input, 20));
    for (const Types each : types) {
      for (const char* input : {"normal", "nan50"}) add_once(problems, entry(each, input, 20));
    }
    for (const int log2_n : {10, 14, 16, 22, 24})
      problems.push_back(entry(kUsualCast, "normal", log2_n));
    problems.push_back(entry(kUsualCast, "nan50", 24));
    return problems;
  }

  [[nodiscard]] std::vector<Problem> largest_problems() const override {
    return {entry(kUsualCast, "normal", 26),
            entry(kUsualCast, "normal", 28),
            entry(kUsualCast, "nan50", 28),
            entry({Dtype::f16, Dtype::i32}, "nan50", 28),
            entry({Dtype::bf16, Dtype::u8}, "nan50", 28),
            entry({Dtype::f64, Dtype::i64}, "nan50", 28)};
  }

  [[nodiscard]] Array generate(const Problem& problem, std::size_t /*input*/) const override {
    const Dtype dtype = problem.types.dtype;
    if (problem.input == "bits") {
      return Array::draw(dtype, problem.n, problem.seed,
                         [](Random& random) { return random.bits(); });
    }
    const FloatFormat format = format_of(dtype);
    const Dtype to = problem.types.to.value();
    const std::uint64_t nan_percent =
        problem.input == "normal" ? 0 : std::stoul(problem.input.substr(3));
    const auto draw = [nan_percent](Random& random) {
      constexpr PendingNormal kNan{std::numeric_limits<double>::quiet_NaN(), 0.5};
      return random.below(100) < nan_percent ? kNan : random.pending_normal();
    };
    return draw_normals(dtype, problem.n, problem.seed, draw, [format, to](double normal) {
      return std::isnan(normal) ? format.quiet_nan() : value_in_range(format, to, normal);
    });
  }

  [[nodiscard]] std::vector<Instance> corpus(const Problem& kind) const override {
    const Dtype dtype = kind.types.dtype;
    const Dtype to = kind.types.to.value();
    const FloatFormat format = format_of(dtype);
    Random random(kCorpusSeed);
    std::vector<Array> arrays =
        specials_in_every_position(dtype, specials_of_cast(format, to), tail_lengths(),
                                   [&] { return any_in_range(format, to, random); });

    const std::vector<std::uint64_t> boundaries = boundaries_of_cast(format);
    add_arrays(dtype, {boundaries, boundaries}, arrays);
    add_arrays(dtype, lone_bits_of_cast(format, to), arrays);
    for (const std::size_t n : corpus_lengths()) {
      arrays.push_back(Array::generate(dtype, n, [&](std::size_t) {
        if (random.below(2) == 0) return random.pick(boundaries);
        return random.below(2) == 0 ? random.bits() : any_in_range(format, to, random);
      }));
    }
    if (size_of(dtype) == 2) arrays.push_back(every_pattern(dtype));

    return instances_of(kind, std::move(arrays));
  }

  [[nodiscard]] std::vector<Recipe> corpus_at(const Problem& problem) const override {
    return {recipe_for(
        problem, [dtype = problem.types.dtype, to = problem.types.to.value(), n = problem.n] {
          const FloatFormat format = format_of(dtype);
          std::vector<std::uint64_t> hard = boundaries_of_cast(format);
          const ValueCases lone_bits = lone_bits_of_cast(format, to);
          hard.insert(hard.end(), lone_bits.alone.begin(), lone_bits.alone.end());
          return long_operand(dtype, n, {specials_of_cast(format, to), hard, [&](Random& random) {
                                           return any_in_range(format, to, random);
                                         }});
        })};
  }

  [[nodiscard]] Judges make_judges(const Problem& problem,
                                   const Operands& operands) const override {
    const ArrayView x = operands.front().values;
    const Dtype to = problem.types.to.value();
    return judges(make_exact_judge(
        operands, with_format_of(x.dtype(), [&]<FloatFormat kFormat> {
          return Array::tabulate(to, x.size(), [x, limits = limits_of(to)](std::size_t i) {
            return reference_cast(kFormat, x.at<kFormat.width()>(i), limits);
          });
        })));
  }

  [[nodiscard]] Readings readings() const override { return cast_readings(); }
};

const OperationRegistration cast_operation{60, std::make_unique<CastOperation>()};

}  // namespace
}  // namespace ulpgate
