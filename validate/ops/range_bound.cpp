#include "validate/ops/range_bound.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ulpgate {
namespace {

// round(v + sign * e), where e = u * (2 * |start| + 4 * |i * step|) + (i + 2) * tiny
std::uint64_t edge(const RangeBound& bound, std::uint64_t i, double sign) {
  const FloatFormat compute = compute_format_of(bound.dtype);
  const int log2_u = -compute.fraction_bits - 1;
  ExactSum sum = bound.value(i);
  sum.add(std::copysign(bound.progression.start, sign), 2, log2_u);
  sum.add(std::copysign(bound.progression.step, sign), 4 * i, log2_u);
  sum.add(std::copysign(compute.to_double(1), sign), i + 2);
  if (bound.ftz == Ftz::on) {
    sum.add(std::copysign(compute.to_double(compute.smallest_normal()), sign), 2);
  }
  return format_of(bound.dtype).round(sum.leading_bits());
}

// The power of two at or below a value, as an exponent no lower than `floor`.
int binade_of(Unpacked value, int floor) {
  if (value.significand == 0) return floor;
  return std::max(floor, value.exponent + 63 - std::countl_zero(value.significand));
}

}  // namespace

ExactSum RangeBound::value(std::uint64_t i) const {
  return ExactSum().add(progression.start).add(progression.step, i);
}

std::uint64_t RangeBound::nearest(std::uint64_t i) const {
  return format_of(dtype).round(value(i).leading_bits());
}

std::uint64_t RangeBound::lowest(std::uint64_t i) const { return edge(*this, i, -1); }

std::uint64_t RangeBound::highest(std::uint64_t i) const { return edge(*this, i, 1); }

bool RangeBound::allows(std::uint64_t i, std::uint64_t output) const {
  const FloatFormat format = format_of(dtype);
  // NaNs lie beyond the infinities.
  const std::int64_t place = format.ordinal(output);
  return format.ordinal(lowest(i)) <= place && place <= format.ordinal(highest(i));
}

double RangeBound::error_in_ulps(std::uint64_t i, std::uint64_t output) const {
  const FloatFormat format = format_of(dtype);
  const Unpacked start = kF64.unpack(std::bit_cast<std::uint64_t>(progression.start));
  const int binade = binade_of(value(i).leading_bits(), binade_of(start, format.min_exponent()));
  const Unpacked error = value(i).add(-format.to_double(output)).leading_bits();
  return std::ldexp(static_cast<double>(error.significand),
                    error.exponent - (binade - format.fraction_bits));
}

}  // namespace ulpgate
