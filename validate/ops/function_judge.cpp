#include "validate/ops/function_judge.h"

#include <cmath>

#include "validate/numbers/real.h"
#include "validate/ops/bounded_judge.h"
#include "validate/ops/ulps.h"

namespace ulpgate {
namespace {

constexpr double kNoBoundWouldDo = std::numeric_limits<double>::infinity();

// The estimate decides wherever its slack cannot change the answer, and Real elsewhere.
template <FloatFormat kFormat>
class FunctionIntervals {
  static constexpr bool kIsF64 = kFormat.width() == 8;
  using Wide = std::conditional_t<kIsF64, long double, double>;

 public:
  static constexpr bool kFlushesAreErrors = false;

  FunctionIntervals(FunctionKind function, const Operands& operands, double ulps)
      : function_(function),
        operands_(operands),
        x_(operands.front().values),
        y_(operands.back().values),
        ulps_(ulps),
        targets_(x_.size()) {
    for_each_block(targets_.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) targets_[i] = target_at(point(i));
    });
  }

  [[nodiscard]] Measure measure(std::size_t i, std::uint64_t bits) const {
    const Target& target = targets_[i];
    const double actual = kFormat.to_double(bits);
    if (target.unit == 0) return exactly(actual, static_cast<double>(target.value.anchor));
    if (!is_in_range(actual, kFormat.is_negative(x_[i]))) return {false, kNoBoundWouldDo};

    const auto [anchor, offset, slack] = target.value;
    const Wide clamped = std::clamp<Wide>(actual, -past_, past_);
    const Wide from_anchor = clamped - anchor;
    const Wide distance = std::abs(from_anchor - offset);
    const auto error = static_cast<double>(distance / target.unit);
    const Wide reach = ulps_ * target.unit;
    if (distance + 2 * slack < reach * Wide{0.999} && !target.is_unsure) return {true, error};

    // The anchor of a logaddexp can be so small that the difference loses it.
    const bool is_exact = from_anchor + anchor == clamped && clamped - from_anchor == anchor;
    const Wide room = slack + (is_exact ? 0 : kEpsilon * std::abs(from_anchor));
    const auto is_beside = [room](Wide edge, Wide value) {
      return std::abs(value - edge) <= room + 4 * kEpsilon * std::abs(edge);
    };
    const Wide low = from_anchor - reach;
    const Wide high = from_anchor + reach;
    if (target.is_unsure || is_beside(low, offset) || is_beside(high, offset)) {
      return precisely(i, actual);
    }
    return {low <= offset && offset <= high, error};
  }

  [[nodiscard]] bool allows_flushed(std::size_t i, std::uint64_t bits) const {
    const double actual = kFormat.to_double(bits);
    const auto read = [&](std::uint64_t of) {
      return kFormat.to_double(kFormat.is_subnormal(of) ? of & kFormat.sign_bit() : of);
    };
    if (kFormat.is_subnormal(x_[i]) || kFormat.is_subnormal(y_[i])) {
      const auto fixed = fixed_result(function_, {read(x_[i]), read(y_[i])});
      if (fixed && exactly(actual, *fixed).is_inside) return true;
    }
    const Target& target = targets_[i];
    return actual == 0 && target.unit != 0 && is_in_range(actual, kFormat.is_negative(x_[i])) &&
           std::abs(target.value.anchor + target.value.offset) - ulps_ * target.unit <
               kFormat.to_double(kFormat.smallest_normal());
  }

  [[nodiscard]] double error_in_ulps(std::size_t i, std::uint64_t bits) const {
    return measure(i, bits).error;
  }

  [[nodiscard, gnu::noinline]] std::uint64_t nearest(std::size_t i) const {
    const auto [anchor, offset, slack] = targets_[i].value;
    if (targets_[i].unit == 0) return kFormat.from_double(static_cast<double>(anchor));
    // A faint offset decides a tie, such as half of a subnormal.
    const auto rounded = [&](Wide by) {
      return decide(kFormat, [&] { return round_to(kFormat, Real(anchor) + Real(by)); });
    };
    const std::uint64_t bits = rounded(offset - slack);
    if (bits == rounded(offset + slack)) return bits;
    // The full precision takes a thousand times as long, and is seldom needed.
    {
      const RealScope scope(256);
      const Real value = textbook_value(function_, point(i));
      const std::uint64_t nearer = round_to(kFormat, value * (1 - Real(0x1p-128)));
      if (nearer == round_to(kFormat, value * (1 + Real(0x1p-128)))) return nearer;
    }
    const RealScope scope(precision_for(kFormat));
    return round_to(kFormat, textbook_value(function_, point(i)));
  }

  [[nodiscard]] std::string explain(std::size_t i, Ftz /*ftz*/) const {
    return operands_text(operands_, i);
  }

  [[nodiscard]] static std::string advice(double error) { return advice_on_ulps(error); }

 private:
  static constexpr Wide kEpsilon = std::numeric_limits<Wide>::epsilon();
  static constexpr FloatFormat kCompute = kIsF64 ? kF64 : kF32;

  struct Target {
    Estimate<Wide> value;
    // 0 where only the anchor will do.
    Wide unit = 0;
    // The value may lie on either side of a power of two, where the unit changes.
    bool is_unsure = false;
  };

  [[nodiscard]] double operand(std::size_t i) const { return kFormat.to_double(x_[i]); }
  [[nodiscard]] Point point(std::size_t i) const {
    return {operand(i), function_ == FunctionKind::logaddexp ? kFormat.to_double(y_[i]) : 0};
  }

  // Of a positive number or 0, the greatest power of two that is not above it.
  static Wide binade_of(Wide size) {
    if constexpr (std::is_same_v<Wide, double>) {
      return std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) & kF64.infinity());
    } else {
      return size == 0 ? 0 : std::ldexp(Wide{1}, std::ilogb(size));
    }
  }

  [[nodiscard]] Wide least_unit(double x) const {
    if (function_ < FunctionKind::sigmoid) return 0;
    if (function_ == FunctionKind::sigmoid) return compute_tiny_;
    if (function_ == FunctionKind::logaddexp) return compute_epsilon_;
    return 2 * compute_epsilon_ * std::max(binade_of(std::min(std::abs(x), 8.0)), compute_tiny_);
  }

  [[nodiscard]] Target target_at(Point at) const {
    // Most points are plain, and an exhaustive check must not pay for a call at each.
    if (!std::isnormal(at.x) || !std::isfinite(at.y) ||
        (function_ == FunctionKind::log && at.x < 0)) {
      if (const auto fixed = fixed_result(function_, at)) return {{*fixed}};
    }
    const Estimate<Wide> value = estimate_of<Wide>(function_, at);
    const Wide size = std::abs(value.anchor + value.offset);
    if (size > 2 * past_) return {{std::numeric_limits<Wide>::infinity()}};

    Wide binade = binade_of(size);
    const Wide room = value.slack + 2 * kEpsilon * size;
    const Wide boundary = binade_of(size + room);
    const bool is_unsure = boundary > binade_of(size - room) && boundary != std::abs(value.anchor);
    const bool is_inward = std::signbit(value.anchor) != std::signbit(value.offset);
    if (binade == std::abs(value.anchor) && size == binade && is_inward) binade /= 2;
    if (binade >= past_ && !is_unsure) return {{std::numeric_limits<Wide>::infinity()}};
    const Wide ulp = epsilon_ * std::clamp(binade, smallest_normal_, past_ / 2);
    return {value, std::max(ulp, least_unit(at.x)), is_unsure && boundary > smallest_normal_};
  }

  [[nodiscard]] bool is_in_range(double actual, bool x_is_negative) const {
    if (function_ == FunctionKind::exp) return actual >= 0;
    if (function_ == FunctionKind::sigmoid) return actual >= 0 && actual <= 1;
    if (function_ != FunctionKind::tanh) return !std::isnan(actual);
    return std::abs(actual) <= 1 && (actual != 0 || std::signbit(actual) == x_is_negative);
  }

  [[nodiscard]] Measure exactly(double actual, double wanted) const {
    const bool is_same = std::isnan(wanted)
                             ? std::isnan(actual)
                             : actual == wanted && is_in_range(actual, std::signbit(wanted));
    return {is_same, is_same ? 0 : kNoBoundWouldDo};
  }

  [[nodiscard]] Measure precisely(std::size_t i, double actual) const {
    const RealScope scope(precision_for(kFormat));
    const Real value = textbook_value(function_, point(i));
    if (value >= past_) return exactly(actual, kNoBoundWouldDo);
    const Real ulp = ulp_at(kFormat, value);
    const Real least = least_unit(operand(i));
    const Real error = abs(std::clamp<Wide>(actual, -past_, past_) - value) / std::max(ulp, least);
    return {error <= ulps_, approximately(error, 0)};
  }

  FunctionKind function_;
  Operands operands_;
  ArrayView x_;
  ArrayView y_;
  double ulps_;
  // What an infinite output stands for.
  Wide past_ = std::ldexp(Wide{1}, kFormat.max_exponent() + 1);
  Wide smallest_normal_ = std::ldexp(Wide{1}, kFormat.min_exponent());
  Wide epsilon_ = std::ldexp(Wide{1}, -kFormat.fraction_bits);
  Wide compute_tiny_ = std::ldexp(Wide{1}, kCompute.min_exponent());
  Wide compute_epsilon_ = std::ldexp(Wide{1}, -kCompute.fraction_bits);
  std::vector<Target> targets_;
};

}  // namespace

std::unique_ptr<Judge> make_function_judge(FunctionKind function, const Operands& operands,
                                           double ulps) {
  const Dtype dtype = operands.front().values.dtype();
  const std::size_t n = operands.front().values.size();
  return with_format_of(dtype, [&]<FloatFormat kFormat>() {
    return make_bounded_judge(dtype, n, FunctionIntervals<kFormat>(function, operands, ulps));
  });
}

}  // namespace ulpgate
