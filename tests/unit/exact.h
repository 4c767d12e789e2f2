// MPFR as an independent source of right answers. Nothing here uses the project's own formats but
// for the widths of their fields.
#pragma once

#include <cstdint>
// mpfr.h declares its intmax_t functions only after <cstdint>.
#include <mpfr.h>

#include <algorithm>

#include "validate/numbers/float_format.h"

namespace ulpgate {

// Wide enough that sums and products of doubles and indices are exact.
class Exact {
 public:
  Exact(double value = 0) {
    mpfr_init2(value_, 2600);
    mpfr_set_d(value_, value, MPFR_RNDN);
  }
  Exact(const Exact& other) : Exact() { mpfr_set(value_, other.value_, MPFR_RNDN); }
  Exact& operator=(const Exact&) = delete;
  ~Exact() { mpfr_clear(value_); }

  static Exact power_of_two(long exponent) {
    Exact result;
    mpfr_set_si_2exp(result.value_, 1, exponent, MPFR_RNDN);
    return result;
  }

  static Exact from_integer(__int128_t value) {
    Exact result;
    value < 0 ? mpfr_set_sj(result.value_, static_cast<std::int64_t>(value), MPFR_RNDN)
              : mpfr_set_uj(result.value_, static_cast<std::uint64_t>(value), MPFR_RNDN);
    return result;
  }

  static Exact from_bits(FloatFormat format, std::uint64_t bits) {
    const std::uint64_t hidden = std::uint64_t{1} << format.fraction_bits;
    const long top_field = (1L << format.exponent_bits) - 1;
    const long field = static_cast<long>(bits >> format.fraction_bits) & top_field;
    const std::uint64_t fraction = bits % hidden;
    Exact result;
    if (field == top_field) {
      fraction == 0 ? mpfr_set_inf(result.value_, 1) : mpfr_set_nan(result.value_);
    } else {
      mpfr_set_uj_2exp(result.value_, field == 0 ? fraction : hidden + fraction,
                       std::max(field, 1L) - top_field / 2 - format.fraction_bits, MPFR_RNDN);
    }
    const bool negative = bits >> (format.exponent_bits + format.fraction_bits) != 0;
    mpfr_setsign(result.value_, result.value_, negative, MPFR_RNDN);
    return result;
  }

  // To nearest even, with the format's subnormals and overflow.
  [[nodiscard]] Exact rounded_to(FloatFormat format) const {
    const long bias = (1L << (format.exponent_bits - 1)) - 1;
    Exact result = *this;
    int inexact = mpfr_prec_round(result.value_, format.fraction_bits + 1, MPFR_RNDN);
    const mpfr_exp_t emin = mpfr_get_emin();
    const mpfr_exp_t emax = mpfr_get_emax();
    mpfr_set_emin(2 - bias - format.fraction_bits);
    mpfr_set_emax(bias + 1);
    inexact = mpfr_check_range(result.value_, inexact, MPFR_RNDN);
    mpfr_subnormalize(result.value_, inexact, MPFR_RNDN);
    mpfr_set_emin(emin);
    mpfr_set_emax(emax);
    return result;
  }

  [[nodiscard]] mpfr_srcptr get() const { return value_; }
  [[nodiscard]] double to_double() const { return mpfr_get_d(value_, MPFR_RNDN); }
  [[nodiscard]] bool is_nan() const { return mpfr_nan_p(value_) != 0; }
  // Any NaN is the same as any other, and the zeros differ.
  [[nodiscard]] bool is_same_as(const Exact& other) const {
    if (is_nan() || other.is_nan()) return is_nan() && other.is_nan();
    return *this == other && (mpfr_signbit(value_) != 0) == (mpfr_signbit(other.value_) != 0);
  }

  // To 200 bits, which is plenty and far quicker.
  [[nodiscard]] Exact through(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)) const {
    Exact result;
    mpfr_set_prec(result.value_, 200);
    function(result.value_, value_, MPFR_RNDN);
    return result;
  }

  friend Exact operator+(const Exact& a, const Exact& b) { return apply(mpfr_add, a, b); }
  friend Exact operator-(const Exact& a, const Exact& b) { return apply(mpfr_sub, a, b); }
  friend Exact operator*(const Exact& a, const Exact& b) { return apply(mpfr_mul, a, b); }
  friend Exact operator/(const Exact& a, const Exact& b) { return apply(mpfr_div, a, b); }
  friend Exact abs(const Exact& a) { return apply(mpfr_copysign, a, 1); }
  friend bool operator==(const Exact& a, const Exact& b) {
    return mpfr_equal_p(a.get(), b.get()) != 0;
  }
  friend bool operator<(const Exact& a, const Exact& b) {
    return mpfr_less_p(a.get(), b.get()) != 0;
  }
  friend bool operator<=(const Exact& a, const Exact& b) { return a < b || a == b; }

 private:
  static Exact apply(int (*operation)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t),
                     const Exact& a, const Exact& b) {
    Exact result;
    operation(result.value_, a.value_, b.value_, MPFR_RNDN);
    return result;
  }

  mpfr_t value_;
};

}  // namespace ulpgate
