// The operation `cast`: truncate toward zero, saturate, and NaN to 0.
#include <algorithm>
#include <bit>
#include <cmath>

#include "core/text.h"
#include "ulpgate/signatures.h"
#include "validate/edges.h"
#include "validate/numbers/integer_format.h"
#include "validate/numbers/random.h"
#include "validate/operation.h"

namespace ulpgate {
namespace {

std::int64_t reference_cast(FloatFormat format, std::uint64_t bits, IntegerLimits limits) {
  if (format.is_nan(bits)) return 0;
  const Unpacked x = format.unpack(bits);
  const int whole_bits = x.exponent + 64 - std::countl_zero(x.significand);
  if (!format.is_finite(bits) || whole_bits > 63) {
    return x.negative ? limits.lowest : limits.highest;
  }
  if (whole_bits <= 0) return 0;
  const auto whole = static_cast<std::int64_t>(x.exponent >= 0 ? x.significand << x.exponent
                                                               : x.significand >> -x.exponent);
  return std::clamp(x.negative ? -whole : whole, limits.lowest, limits.highest);
}

class CastJudge final : public Judge {
 public:
  CastJudge(ArrayView x, Dtype to)
      : x_(x),
        expected_(Array::tabulate(
            to, x.size(),
            [x, format = format_of(x.dtype()), limits = limits_of(to)](std::size_t i) {
              return reference_cast(format, x[i], limits);
            })) {}

  [[nodiscard]] Findings judge(ArrayView output, Ftz /*ftz*/) const override {
    return compare_exactly(output, expected_.view(),
                           [&](std::size_t i) { return element_text(x_, i); });
  }

  [[nodiscard]] Array reference() const override { return expected_; }

 private:
  ArrayView x_;
  Array expected_;
};

// Within the range of `to`, and of f16.
std::uint64_t value_in_range(FloatFormat format, Dtype to, Random& random) {
  const double normal = random.normal();
  return format.from_double(to == Dtype::u8 ? std::min(64 * std::abs(normal), 255.0)
                                            : 1000 * normal);
}

void add_with_neighbours(FloatFormat format, double value, std::vector<std::uint64_t>& values) {
  const std::uint64_t bits = format.from_double(value);
  for (const std::uint64_t magnitude : {bits - 1, bits, bits + 1}) {
    add_once(values, magnitude);
    add_once(values, magnitude | format.sign_bit());
  }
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

constexpr Types kUsual{Dtype::f32, Dtype::i32};

Problem preset_entry(Types types, const std::string& input, int log2_n) {
  return {.op = std::string(Cast::name),
          .types = types,
          .input = input,
          .n = std::uint64_t{1} << log2_n};
}

class CastOperation final : public Operation {
 public:
  [[nodiscard]] std::string name() const override { return std::string(Cast::name); }

  [[nodiscard]] Axes axes() const override {
    return {.to = {{Dtype::i32, Dtype::i64, Dtype::u8}, {Dtype::i32}},
            .input = {{"normal", "nan1", "nan50", "bits"}, {"normal"}}};
  }

  [[nodiscard]] std::vector<Problem> preset(Preset preset) const override {
    std::vector<Problem> problems;
    for (const char* input : {"normal", "nan50", "bits"})
      problems.push_back(preset_entry(kUsual, input, 20));
    if (preset == Preset::quick) return problems;

    const Axes all = axes();
    problems.push_back(preset_entry(kUsual, "nan1", 20));
    for (const Dtype dtype : all.dtype.all) {
      for (const Dtype to : all.to.all) {
        for (const char* input : {"normal", "nan50"})
          add_once(problems, preset_entry({dtype, to}, input, 20));
      }
    }
    for (const int log2_n : {10, 14, 16, 22, 24})
      problems.push_back(preset_entry(kUsual, "normal", log2_n));
    problems.push_back(preset_entry(kUsual, "nan50", 24));
    return problems;
  }

  [[nodiscard]] std::vector<Problem> gpu_preset(Preset preset) const override {
    if (preset == Preset::quick) return {preset_entry(kUsual, "nan50", 28)};
    return {preset_entry(kUsual, "normal", 26),
            preset_entry(kUsual, "normal", 28),
            preset_entry(kUsual, "nan50", 28),
            preset_entry({Dtype::f16, Dtype::i32}, "nan50", 28),
            preset_entry({Dtype::bf16, Dtype::u8}, "nan50", 28),
            preset_entry({Dtype::f64, Dtype::i64}, "nan50", 28)};
  }

  [[nodiscard]] Dtype output_type(const Problem& problem) const override {
    return problem.types.to.value();
  }

  [[nodiscard]] std::uint64_t working_bytes(const Problem& problem) const override {
    return output_bytes(problem);
  }

  [[nodiscard]] Array generate(const Problem& problem) const override {
    const Dtype dtype = problem.types.dtype;
    if (problem.input == "bits") {
      return Array::draw(dtype, problem.n, problem.seed,
                         [](Random& random) { return random.bits(); });
    }
    const FloatFormat format = format_of(dtype);
    const Dtype to = output_type(problem);
    const std::uint64_t nan_percent =
        problem.input == "normal" ? 0 : std::stoul(problem.input.substr(3));
    return Array::draw(dtype, problem.n, problem.seed, [&](Random& random) {
      return random.below(100) < nan_percent ? format.quiet_nan()
                                             : value_in_range(format, to, random);
    });
  }

  [[nodiscard]] std::vector<Instance> corpus(const Problem& kind) const override {
    const Dtype dtype = kind.types.dtype;
    const Dtype to = output_type(kind);
    const FloatFormat format = format_of(dtype);
    Random random(kCorpusSeed);
    std::vector<Array> arrays = specials_in_every_position(
        dtype, specials_of_cast(format, to), [&] { return value_in_range(format, to, random); });

    const std::vector<std::uint64_t> boundaries = boundaries_of_cast(format);
    // Alone, a value meets the scalar tail; among the others, the vector body.
    for (const std::uint64_t value : boundaries) arrays.push_back(Array::of(dtype, {value}));
    arrays.push_back(Array::of(dtype, boundaries));
    for (const std::size_t n : corpus_lengths()) {
      arrays.push_back(Array::generate(dtype, n, [&](std::size_t) {
        if (random.below(2) == 0) return random.pick(boundaries);
        return random.below(2) == 0 ? random.bits() : value_in_range(format, to, random);
      }));
    }
    if (size_of(dtype) == 2) arrays.push_back(every_pattern(dtype));

    std::vector<Instance> instances;
    for (const Array& x : arrays) instances.emplace_back(Instance{kind, x}).problem.n = x.size();
    return instances;
  }

  [[nodiscard]] std::unique_ptr<Judge> make_judge(const Problem& problem,
                                                  ArrayView x) const override {
    return std::make_unique<CastJudge>(x, output_type(problem));
  }
};

const OperationRegistration registration{40, std::make_unique<CastOperation>()};

}  // namespace
}  // namespace ulpgate
