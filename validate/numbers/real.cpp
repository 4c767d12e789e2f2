#include "validate/numbers/real.h"

#include <mpfr.h>

#include <cmath>
#include <numbers>

#include "core/usage_error.h"

namespace ulpgate {

struct Real::Digits {
  explicit Digits(mpfr_prec_t precision) { mpfr_init2(value, precision); }
  ~Digits() { mpfr_clear(value); }
  Digits(const Digits&) = delete;
  Digits& operator=(const Digits&) = delete;

  mpfr_t value;
};

namespace {

using Wide = long double;
using WideLimits = std::numeric_limits<Wide>;
static_assert(WideLimits::digits >= 64);

// For a Real that is made outside any scope, such as a constant of the user's.
thread_local int real_precision = precision_for(kF64);
thread_local bool real_is_in_doubt = false;

bool is_estimating() { return real_precision == RealScope::kEstimate; }
void doubt_unless(bool is_sure) { real_is_in_doubt |= !is_sure; }

// How far a result may be off, as a share of itself. The C library documents at most 5 ulps for
// the functions that are used here.
constexpr Wide kArithmeticSlack = 2 * WideLimits::epsilon();
constexpr Wide kLibrarySlack = 8 * WideLimits::epsilon();

// With -0 below +0.
bool precedes(Wide a, Wide b) { return a < b || (a == b && std::signbit(a) && !std::signbit(b)); }

struct Interval {
  Wide low;
  Wide high;

  [[nodiscard]] bool is_nan() const { return std::isnan(low); }
  [[nodiscard]] bool has_one_sign() const { return std::signbit(low) == std::signbit(high); }
  [[nodiscard]] bool is_point() const { return is_nan() || (low == high && has_one_sign()); }

  void include(Wide value) {
    doubt_unless(is_nan() == std::isnan(value));
    if (precedes(value, low)) low = value;
    if (precedes(high, value)) high = value;
  }

  // Rounding keeps a sign, so no end crosses zero. An infinity may be an overflow.
  [[nodiscard]] Interval widened(Wide slack) const {
    if (is_nan()) return *this;
    const auto outward = [&](Wide size) { return size * (1 + slack) + WideLimits::min(); };
    const auto inward = [&](Wide size) {
      return size < WideLimits::min() ? 0 : std::min(size, WideLimits::max()) * (1 - slack);
    };
    return {std::signbit(low) ? -outward(-low) : inward(low),
            std::signbit(high) ? -inward(-high) : outward(high)};
  }
};

// To odd, which keeps an inexact result off every tie and every power of two.
void round_to_odd(mpfr_ptr rounded, int excess) {
  if (excess == 0 || mpfr_regular_p(rounded) == 0) return;
  if (mpfr_min_prec(rounded) == mpfr_get_prec(rounded)) return;
  (excess > 0 ? mpfr_nextbelow : mpfr_nextabove)(rounded);
}

}  // namespace

struct RealInternals {
  static Real from(Interval interval) {
    Real x(interval.low);
    x.high_ = interval.high;
    return x;
  }

  static Interval interval_of(const Real& x) {
    if (!x.digits_) return {x.low_, x.high_};
    return {mpfr_get_ld(x.digits_->value, MPFR_RNDD), mpfr_get_ld(x.digits_->value, MPFR_RNDU)};
  }

  template <class Compute>
  static Real computed(mpfr_prec_t precision, const Compute& compute) {
    const auto digits = std::make_shared<Real::Digits>(precision);
    round_to_odd(digits->value, compute(digits->value));
    Real x;
    x.digits_ = digits;
    return x;
  }

  static Real with_digits(const Real& x) {
    if (x.digits_) return x;
    if (!interval_of(x).is_point()) {
      throw UsageError("a reference keeps a Real from one call for the next; make it anew in each");
    }
    return computed(WideLimits::digits,
                    [&](mpfr_ptr to) { return mpfr_set_ld(to, x.low_, MPFR_RNDN); });
  }

  // Calls one of MPFR's functions with the digits of the operands.
  template <class Function, class... Operand>
  static auto on_digits(const Function& function, const Operand&... x) {
    return function(with_digits(x).digits_->value...);
  }

  template <class Function, class... Operand>
  static Real precisely(const Function& function, const Operand&... x) {
    return computed(real_precision, [&](mpfr_ptr to) {
      return on_digits([&](auto... digits) { return function(to, digits..., MPFR_RNDN); }, x...);
    });
  }
};

namespace {

using Internals = RealInternals;
using PreciseUnary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
using PreciseBinary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

// When estimating, the interval. Otherwise a point that rounds to every format as `x` does.
Interval ends_of(const Real& x) {
  if (is_estimating()) return Internals::interval_of(x);
  const Real shortened = Internals::computed(WideLimits::digits, [&](mpfr_ptr to) {
    return Internals::on_digits([&](mpfr_srcptr from) { return mpfr_set(to, from, MPFR_RNDN); }, x);
  });
  const Wide point = Internals::on_digits(
      [](mpfr_srcptr digits) { return mpfr_get_ld(digits, MPFR_RNDN); }, shortened);
  return {point, point};
}

Real monotonic(Wide (*estimate)(Wide), PreciseUnary precise, const Real& x) {
  if (!is_estimating()) return Internals::precisely(precise, x);
  const Interval from = ends_of(x);
  const Wide first = estimate(from.low);
  Interval result{first, first};
  if (!from.is_point()) result.include(estimate(from.high));
  return Internals::from(result.widened(kLibrarySlack));
}

// For a function whose slope is at most 1.
Real wavy(Wide (*estimate)(Wide), PreciseUnary precise, const Real& x) {
  if (!is_estimating() || ends_of(x).is_point()) return monotonic(estimate, precise, x);
  const Interval from = ends_of(x);
  const Wide reach = from.high - from.low;
  doubt_unless(reach < 1);
  return monotonic(estimate, precise, from.low) + Internals::from({-reach, reach}) * 2;
}

// For a function that is monotonic in each operand while neither changes its sign.
template <class Estimate>
Real at_corners(Estimate estimate, Wide slack, PreciseBinary precise, const Real& x,
                const Real& y) {
  if (!is_estimating()) return Internals::precisely(precise, x, y);
  const Interval a = ends_of(x);
  const Interval b = ends_of(y);
  const Wide first = estimate(a.low, b.low);
  Interval result{first, first};
  if (!a.is_point()) result.include(estimate(a.high, b.low));
  if (!b.is_point()) result.include(estimate(a.low, b.high));
  if (!a.is_point() && !b.is_point()) result.include(estimate(a.high, b.high));
  // An interval may hold a zero that an infinity makes NaN of.
  const auto hides_nan = [](Interval one, Interval other) {
    return !one.has_one_sign() && (std::isinf(other.low) || std::isinf(other.high));
  };
  doubt_unless(!hides_nan(a, b) && !hides_nan(b, a));
  return Internals::from(result.widened(slack));
}

template <class Estimate>
bool compare(Estimate estimate, int (*precise)(mpfr_srcptr, mpfr_srcptr), const Real& x,
             const Real& y) {
  if (!is_estimating()) return Internals::on_digits(precise, x, y) != 0;
  const Interval a = ends_of(x);
  const Interval b = ends_of(y);
  const bool overlap = a.low <= b.high && b.low <= a.high;
  doubt_unless(!overlap || (a.is_point() && b.is_point()));
  return estimate(a.low, b.low);
}

std::uint64_t round_wide(FloatFormat format, Wide value) {
  const auto near = static_cast<double>(value);
  if (format.fraction_bits == kF64.fraction_bits || !std::isfinite(near)) {
    return format.from_double(near);
  }
  // Two more bits say on which side of `near` the value lies, so that it is rounded once.
  Unpacked parts = kF64.unpack(std::bit_cast<std::uint64_t>(near));
  parts.significand = 4 * parts.significand + (std::abs(value) > std::abs(near) ? 1 : 0) -
                      (std::abs(value) < std::abs(near) ? 1 : 0);
  parts.exponent -= 2;
  return format.round(parts);
}

}  // namespace

RealScope::RealScope(int precision) : outer_precision_(std::exchange(real_precision, precision)) {
  real_is_in_doubt = false;
}
RealScope::~RealScope() { real_precision = outer_precision_; }
bool RealScope::is_in_doubt() { return real_is_in_doubt; }

Real Real::pi() {
  if (!is_estimating()) return Internals::precisely(mpfr_const_pi);
  constexpr Wide kPi = std::numbers::pi_v<Wide>;
  return Internals::from(Interval{kPi, kPi}.widened(kArithmeticSlack));
}

Real operator-(const Real& x) {
  if (!is_estimating()) return Internals::precisely(mpfr_neg, x);
  return Internals::from({-ends_of(x).high, -ends_of(x).low});
}

Real operator+(const Real& x, const Real& y) {
  return at_corners(std::plus{}, kArithmeticSlack, mpfr_add, x, y);
}
Real operator-(const Real& x, const Real& y) {
  return at_corners(std::minus{}, kArithmeticSlack, mpfr_sub, x, y);
}
Real operator*(const Real& x, const Real& y) {
  return at_corners(std::multiplies{}, kArithmeticSlack, mpfr_mul, x, y);
}
Real operator/(const Real& x, const Real& y) {
  doubt_unless(!is_estimating() || ends_of(y).has_one_sign());
  return at_corners(std::divides{}, kArithmeticSlack, mpfr_div, x, y);
}
Real pow(const Real& x, const Real& y) {
  if (is_estimating()) {
    // A negative number has a power only at whole exponents.
    doubt_unless(ends_of(x).low > 0 || (ends_of(x).has_one_sign() && ends_of(y).is_point()));
  }
  return at_corners(powl, kLibrarySlack, mpfr_pow, x, y);
}

bool operator==(const Real& x, const Real& y) {
  return compare(std::equal_to{}, mpfr_equal_p, x, y);
}
bool operator<(const Real& x, const Real& y) { return compare(std::less{}, mpfr_less_p, x, y); }
bool operator<=(const Real& x, const Real& y) {
  return compare(std::less_equal{}, mpfr_lessequal_p, x, y);
}

bool isnan(const Real& x) { return ends_of(x).is_nan(); }

bool signbit(const Real& x) {
  const Interval ends = ends_of(x);
  doubt_unless(ends.has_one_sign());
  return !ends.is_nan() && std::signbit(ends.low);
}

Real abs(const Real& x) {
  if (!is_estimating() || ends_of(x).has_one_sign()) return signbit(x) ? -x : x;
  return Internals::from({0, std::max(-ends_of(x).low, ends_of(x).high)});
}

Real sqrt(const Real& x) { return monotonic(sqrtl, mpfr_sqrt, x); }
Real cbrt(const Real& x) { return monotonic(cbrtl, mpfr_cbrt, x); }
Real exp(const Real& x) { return monotonic(expl, mpfr_exp, x); }
Real exp2(const Real& x) { return monotonic(exp2l, mpfr_exp2, x); }
Real expm1(const Real& x) { return monotonic(expm1l, mpfr_expm1, x); }
Real log(const Real& x) { return monotonic(logl, mpfr_log, x); }
Real log2(const Real& x) { return monotonic(log2l, mpfr_log2, x); }
Real log1p(const Real& x) { return monotonic(log1pl, mpfr_log1p, x); }
Real sin(const Real& x) { return wavy(sinl, mpfr_sin, x); }
Real cos(const Real& x) { return wavy(cosl, mpfr_cos, x); }
Real atan(const Real& x) { return monotonic(atanl, mpfr_atan, x); }
Real tanh(const Real& x) { return monotonic(tanhl, mpfr_tanh, x); }
Real erf(const Real& x) { return monotonic(erfl, mpfr_erf, x); }
Real erfc(const Real& x) { return monotonic(erfcl, mpfr_erfc, x); }

std::uint64_t round_to(FloatFormat format, const Real& x) {
  const Interval ends = ends_of(x);
  if (ends.is_nan()) return format.quiet_nan();
  const std::uint64_t bits = round_wide(format, ends.low);
  doubt_unless(bits == round_wide(format, ends.high));
  return bits;
}

Real ulp_at(FloatFormat format, const Real& x) {
  const auto ulp = [&](Wide size) {
    const int exponent = std::clamp(std::ilogb(size), format.min_exponent(), format.max_exponent());
    return Wide{std::ldexp(1.0, exponent - format.fraction_bits)};
  };
  const Interval sizes = ends_of(abs(x));
  return Internals::from({ulp(sizes.low), ulp(sizes.high)});
}

double approximately(const Real& x, double tolerance) {
  const Interval ends = ends_of(x);
  const auto low = static_cast<double>(ends.low);
  const auto high = static_cast<double>(ends.high);
  doubt_unless(ends.is_nan() || low == high ||
               high - low <= tolerance * std::max(1.0, std::min(std::abs(low), std::abs(high))));
  return high;
}

}  // namespace ulpgate
