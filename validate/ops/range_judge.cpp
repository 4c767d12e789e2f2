// Exact arithmetic is too slow for millions of elements. So each is first estimated in a wider
// float type, and only those too close to the bound to call are decided exactly.
#include "validate/ops/range_judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "validate/numbers/value_text.h"
#include "validate/ops/bounded_judge.h"
#include "validate/ops/range_bound.h"

namespace ulpgate {
namespace {

// Wide has at least 11 more bits than the compute type, and holds its subnormals as normals.
template <class Wide>
class EstimatedBound {
 public:
  explicit EstimatedBound(const RangeBound& exact)
      : exact_(exact), start_(exact.progression.start), step_(exact.progression.step) {
    const FloatFormat compute = compute_format_of(exact.dtype);
    const Wide u = std::ldexp(Wide{1}, -compute.fraction_bits - 1);
    const Wide tiny = std::ldexp(Wide{1}, compute.tiny_exponent());
    const Wide flush = exact.ftz == Ftz::on ? std::ldexp(Wide{2}, compute.min_exponent()) : 0;
    first_bound_ = 2 * u * std::abs(start_) + 2 * tiny + flush;
    bound_per_step_ = 4 * u * std::abs(step_) + tiny;
  }

  [[nodiscard]] const RangeBound& exact() const { return exact_; }
  [[nodiscard]] Wide value(Wide i) const { return start_ + i * step_; }
  [[nodiscard]] Wide bound(Wide i) const { return first_bound_ + i * bound_per_step_; }

 private:
  RangeBound exact_;
  Wide start_;
  Wide step_;
  Wide first_bound_;
  Wide bound_per_step_;
};

// An output, and how far from it lie the real numbers that round to it.
template <class Wide>
struct Neighbourhood {
  Wide value;
  Wide reach_up;
  Wide reach_down;
};

template <class Wide>
class RangeIntervals {
 public:
  static constexpr bool kFlushesAreErrors = true;

  RangeIntervals(Dtype dtype, Progression progression)
      : format_(format_of(dtype)), strict_({dtype, progression, Ftz::off}) {
    const FloatFormat compute = compute_format_of(dtype);
    const auto readings = [&](double parameter) {
      const bool subnormal =
          parameter != 0 && std::abs(parameter) < compute.to_double(compute.smallest_normal());
      return subnormal ? std::vector{parameter, 0.0} : std::vector{parameter};
    };
    for (const double start : readings(progression.start)) {
      for (const double step : readings(progression.step)) {
        flushing_.emplace_back(RangeBound{dtype, {start, step}, Ftz::on});
      }
    }
  }

  [[nodiscard]] Measure measure(std::size_t i, std::uint64_t bits) const {
    const Neighbourhood<Wide> around = neighbourhood_of(bits);
    const bool right = allows(strict_, i, bits, around);
    if (format_.is_finite(bits)) return {right, error_in_binades(i, around.value)};
    return {right, right ? -1 : std::numeric_limits<double>::infinity()};
  }

  [[nodiscard]] bool allows_flushed(std::size_t i, std::uint64_t bits) const {
    return std::any_of(flushing_.begin(), flushing_.end(), [&](const EstimatedBound<Wide>& bound) {
      return allows(bound, i, bits, neighbourhood_of(bits));
    });
  }

  [[nodiscard]] double error_in_ulps(std::size_t i, std::uint64_t bits) const {
    if (!format_.is_finite(bits)) return std::numeric_limits<double>::infinity();
    return strict_.exact().error_in_ulps(i, bits);
  }

  [[nodiscard]] std::uint64_t nearest(std::size_t i) const { return strict_.exact().nearest(i); }

  [[nodiscard]] std::string explain(std::size_t i, Ftz ftz) const {
    const RangeBound& exact = ftz == Ftz::on ? flushing_.front().exact() : strict_.exact();
    return fmt::format("{} + {} * {}, which may come out from {} to {}", exact.progression.start, i,
                       exact.progression.step, decimal_text(exact.dtype, exact.lowest(i)),
                       decimal_text(exact.dtype, exact.highest(i)));
  }

 private:
  static Wide widen(std::uint64_t count) {
    return static_cast<Wide>(static_cast<std::int64_t>(count));
  }

  // Powers of two, from half the smallest subnormal of f64 on; ldexp is too slow for each element.
  static Wide power_of_two(int exponent) {
    static const std::vector<Wide> powers = [] {
      std::vector<Wide> table;
      for (int e = kF64.tiny_exponent() - 1; e <= kF64.max_exponent(); ++e) {
        table.push_back(std::ldexp(Wide{1}, e));
      }
      return table;
    }();
    return *(powers.begin() + (exponent - kF64.tiny_exponent() + 1));
  }

  [[nodiscard]] Neighbourhood<Wide> neighbourhood_of(std::uint64_t bits) const {
    const Unpacked parts = format_.unpack(bits);
    const Wide half_ulp = power_of_two(parts.exponent - 1);
    const Wide magnitude = 2 * half_ulp * widen(parts.significand);
    const bool starts_binade =
        parts.significand == format_.smallest_normal() && parts.exponent > format_.tiny_exponent();
    const Wide inward = starts_binade ? half_ulp / 2 : half_ulp;
    const Wide outward = format_.is_finite(bits) ? half_ulp : std::numeric_limits<Wide>::max();
    if (parts.negative) return {-magnitude, inward, outward};
    return {magnitude, outward, inward};
  }

  // An output lies between round(v - e) and round(v + e) if something within e of v rounds to it.
  [[nodiscard]] bool allows(const EstimatedBound<Wide>& bound, std::size_t i, std::uint64_t bits,
                            const Neighbourhood<Wide>& around) const {
    if (format_.is_nan(bits)) return false;
    const Wide offset = bound.value(widen(i)) - around.value;
    const Wide gap = std::max(offset - around.reach_up, -offset - around.reach_down);
    // Each rounding in Wide is at most 2^-11 of one in the compute type. Where the gap is near e,
    // those above add up to well under this.
    const Wide e = bound.bound(widen(i));
    const Wide doubt =
        e * Wide{0x1p-8} + std::abs(offset) * 8 * std::numeric_limits<Wide>::epsilon();
    if (gap < e - doubt) return true;
    if (gap > e + doubt) return false;
    return bound.exact().allows(i, bits);
  }

  // Which is proportional to the error in ulps.
  [[nodiscard]] double error_in_binades(std::size_t i, Wide output) const {
    const Wide value = strict_.value(widen(i));
    const double scale = std::max({std::abs(strict_.exact().progression.start),
                                   std::abs(static_cast<double>(value)), smallest_normal_});
    const Wide binade =
        std::bit_cast<double>(std::bit_cast<std::uint64_t>(scale) & kF64.infinity());
    return static_cast<double>(std::abs(output - value) / binade);
  }

  FloatFormat format_;
  double smallest_normal_ = format_.to_double(format_.smallest_normal());
  EstimatedBound<Wide> strict_;
  // With FTZ on: the wider bound, for each way of reading subnormal parameters.
  std::vector<EstimatedBound<Wide>> flushing_;
};

}  // namespace

std::unique_ptr<Judge> make_range_judge(Dtype dtype, Progression progression, std::size_t n) {
  static_assert(std::numeric_limits<long double>::digits >= 64);
  if (dtype == Dtype::f64) {
    return make_bounded_judge(dtype, n, RangeIntervals<long double>(dtype, progression));
  }
  return make_bounded_judge(dtype, n, RangeIntervals<double>(dtype, progression));
}

}  // namespace ulpgate
