#include "validate/ops/real_judge.h"

#include <cmath>

#include "validate/numbers/real.h"
#include "validate/ops/bounded_judge.h"
#include "validate/ops/elementwise.h"

namespace ulpgate {
namespace {

using Reading = std::array<std::uint64_t, detail::kMostBuffers>;

// What a contract says of one output for one reading of the operands.
class RealContract {
 public:
  RealContract(Operands operands, RealFormula formula, Accuracy accuracy)
      : operands_(std::move(operands)),
        format_(format_of(operands_.front().values.dtype())),
        formula_(std::move(formula)),
        ulps_(accuracy.ulps) {}

  [[nodiscard]] const Operands& operands() const { return operands_; }
  [[nodiscard]] FloatFormat format() const { return format_; }

  [[nodiscard]] Real value(std::size_t i) const {
    Reading read{};
    for (std::size_t k = 0; k < operands_.size(); ++k) read[k] = operands_[k].values[i];
    return value_of(i, read);
  }

  [[nodiscard]] bool is_same(std::uint64_t a, std::uint64_t b) const {
    return a == b || (format_.is_nan(a) && format_.is_nan(b));
  }

  // An infinite output stands for the power of two past the finite values. From there on, and for
  // NaN, only one answer has a finite error.
  [[nodiscard]] Real error_of(std::size_t i, const Real& exact, std::uint64_t bits) const {
    const std::uint64_t nearest = round_to(format_, exact);
    if (format_.is_finite(bits) && format_.is_finite(nearest)) {
      return abs(format_.to_double(bits) - exact) / unit_at(i, exact);
    }
    if (is_same(bits, nearest)) return 0;
    const long double past = std::ldexp(1.0L, format_.max_exponent() + 1);
    if (format_.is_nan(bits) || format_.is_nan(nearest) || abs(exact) >= past) {
      return std::numeric_limits<long double>::infinity();
    }
    const Real actual = std::clamp<long double>(format_.to_double(bits), -past, past);
    return abs(actual - exact) / unit_at(i, exact);
  }

  [[nodiscard]] bool allows(std::size_t i, const Real& exact, std::uint64_t bits) const {
    const std::uint64_t nearest = round_to(format_, exact);
    if (is_same(bits, nearest)) return true;
    const bool is_other_zero = (bits | nearest) == format_.sign_bit();
    return ulps_ && !(is_other_zero && exact == 0) && error_of(i, exact, bits) <= *ulps_;
  }

  // A result that may be below the smallest normal may also be a zero of its sign.
  [[nodiscard]] bool allows_flushed(std::size_t i, std::uint64_t bits) const {
    return in_some_reading(operands_, i, [&](const Reading& read) {
      return decide(format_, [&] {
        const Real exact = value_of(i, read);
        if (allows(i, exact, bits)) return true;
        if (bits != (round_to(format_, exact) & format_.sign_bit())) return false;
        const Real slack = Real(ulps_.value_or(0)) * format_.to_double(1);
        return abs(exact) - slack < format_.to_double(format_.smallest_normal());
      });
    });
  }

 private:
  [[nodiscard]] Real unit_at(std::size_t i, const Real& exact) const {
    const double magnitude = formula_.magnitudes ? std::abs((*formula_.magnitudes)[i]) : 0;
    const bool counts = magnitude > 0 && std::isfinite(magnitude) && abs(exact) < magnitude;
    return ulp_at(format_, counts ? Real(magnitude) : exact);
  }

  [[nodiscard]] Real value_of(std::size_t i, const Reading& read) const {
    std::array<double, detail::kMostBuffers> values{};
    for (std::size_t k = 0; k < operands_.size(); ++k) values[k] = format_.to_double(read[k]);
    return formula_.value(i, values);
  }

  Operands operands_;
  FloatFormat format_;
  RealFormula formula_;
  std::optional<double> ulps_;
};

class RealIntervals {
 public:
  static constexpr bool kFlushesAreErrors = false;

  // Most outputs are the nearest value, so what it measures is worked out once.
  RealIntervals(RealContract contract, std::size_t n) : contract_(std::move(contract)), known_(n) {
    for_each_block(n, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        known_[i] = decide(contract_.format(), [&] {
          const Real exact = contract_.value(i);
          const std::uint64_t bits = round_to(contract_.format(), exact);
          return Nearest{bits, approximately(contract_.error_of(i, exact, bits), kRoughly)};
        });
      }
    });
  }

  [[nodiscard]] Measure measure(std::size_t i, std::uint64_t bits) const {
    if (contract_.is_same(bits, known_[i].bits)) return {true, known_[i].error};
    return decide(contract_.format(), [&] {
      const Real exact = contract_.value(i);
      return Measure{contract_.allows(i, exact, bits),
                     approximately(contract_.error_of(i, exact, bits), kRoughly)};
    });
  }

  [[nodiscard]] bool allows_flushed(std::size_t i, std::uint64_t bits) const {
    return contract_.allows_flushed(i, bits);
  }

  [[nodiscard]] double error_in_ulps(std::size_t i, std::uint64_t bits) const {
    return decide(contract_.format(), [&] {
      return approximately(contract_.error_of(i, contract_.value(i), bits), 1e-7);
    });
  }

  [[nodiscard]] std::uint64_t nearest(std::size_t i) const { return known_[i].bits; }

  [[nodiscard]] std::string explain(std::size_t i, Ftz /*ftz*/) const {
    return operands_text(contract_.operands(), i);
  }

 private:
  // In ulps. The estimate of an f64 has only a few bits to spare.
  static constexpr double kRoughly = 0.1;

  struct Nearest {
    std::uint64_t bits = 0;
    double error = 0;
  };

  RealContract contract_;
  std::vector<Nearest> known_;
};

}  // namespace

std::unique_ptr<Judge> make_real_judge(const Operands& operands, const RealFormula& formula,
                                       Accuracy accuracy) {
  const ArrayView x = operands.front().values;
  const RealContract contract(operands, formula, accuracy);
  if (accuracy.ulps) {
    return make_bounded_judge(x.dtype(), x.size(), RealIntervals(contract, x.size()));
  }
  const FloatFormat format = contract.format();
  const auto nearest = [&](std::size_t i) {
    return decide(format, [&] { return round_to(format, contract.value(i)); });
  };
  return make_exact_judge(
      operands, Array::tabulate(x.dtype(), x.size(), nearest),
      [contract](std::size_t i, std::uint64_t bits) { return contract.allows_flushed(i, bits); });
}

}  // namespace ulpgate
