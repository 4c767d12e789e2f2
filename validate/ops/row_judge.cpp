#include "validate/ops/row_judge.h"

#include <fmt/format.h>

#include <map>
#include <mutex>

#include "validate/numbers/real.h"
#include "validate/ops/bounded_judge.h"
#include "validate/ops/row_operation.h"
#include "validate/ops/ulps.h"

namespace ulpgate {
namespace {

constexpr double kRowInfinity = std::numeric_limits<double>::infinity();
constexpr double kRowNan = std::numeric_limits<double>::quiet_NaN();

// What a row holds that takes it out of the formulas.
struct RowSpecials {
  bool has_nan = false;
  bool has_plus_infinity = false;
  bool has_minus_infinity = false;
  bool has_finite = false;
  bool has_subnormal = false;
  // The sum of its finite magnitudes, or of their squares, is past the compute type.
  bool overflows = false;

  // What every output of the row must be, if that is fixed.
  [[nodiscard]] std::optional<double> result(RowKind kind) const {
    const bool is_finite = !has_plus_infinity && !has_minus_infinity;
    if (has_nan) return kRowNan;
    if (is_finite) return std::nullopt;
    if (is_norm(kind)) return kRowNan;
    if (kind == RowKind::sum) {
      return (has_plus_infinity ? kRowInfinity : 0) - (has_minus_infinity ? kRowInfinity : 0);
    }
    if (!has_plus_infinity && has_finite) return std::nullopt;
    if (kind != RowKind::logsumexp) return kRowNan;
    return has_plus_infinity ? kRowInfinity : -kRowInfinity;
  }
};

// One reading of the input. The estimate decides wherever its slack cannot change the answer.
template <FloatFormat kFormat>
class RowIntervals {
  using Wide = std::conditional_t<kFormat.width() == 8, long double, double>;
  using Estimate = RowReference<Wide, kFormat>;
  using Precise = RowReference<Real, kFormat>;

 public:
  RowIntervals(ArrayView x, const RowContract& contract)
      : x_(x),
        contract_(contract),
        kind_(contract.kind),
        cols_(contract.rows.cols),
        rows_(contract.rows.count),
        weights_(kind_ == RowKind::softmax ? x.size() : 0) {
    if (cols_ == 0) return;
    for_each_block(x.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t r = (begin + cols_ - 1) / cols_; r * cols_ < end; ++r) summarise(r);
    });
  }

  [[nodiscard]] std::size_t row_of(std::size_t i) const {
    return has_one_output(kind_) ? i : i / cols_;
  }
  [[nodiscard]] bool has_subnormal(std::size_t i) const {
    return rows_[row_of(i)].specials.has_subnormal;
  }

  // `more` widens the bound.
  [[nodiscard]] Measure measure(std::size_t i, std::uint64_t bits, double more) const {
    const Row& row = rows_[row_of(i)];
    const double actual = kFormat.to_double(bits);
    if (row.specials.overflows && (!std::isfinite(actual) || (is_norm(kind_) && actual == 0)))
      return {true, 0};
    if (const std::optional<double> fixed = fixed_at(row, i)) {
      const bool may_be_zero =
          kind_ == RowKind::rms_norm && !row.specials.has_nan && std::isfinite(element(i));
      return exactly(std::isnan(*fixed) ? std::isnan(actual) || (may_be_zero && actual == 0)
                                        : actual == *fixed);
    }
    if (std::isnan(actual)) return exactly(false);

    const auto [value, unit, extra] = target_at(row, i);
    if (unit + extra + more == 0)
      return exactly(actual == kFormat.to_double(kFormat.from_double(static_cast<double>(value))));
    // How far the value is from the nearest number that rounds to the output.
    const int toward = value > actual ? 1 : -1;
    const std::int64_t place = kFormat.ordinal(bits);
    const Wide gap = toward * (value - (value_at(place) + value_at(place + toward)) / 2);
    const Wide reach = contract_.ulps * unit + extra + more;
    const Wide slack = 16 * std::numeric_limits<Wide>::epsilon() *
                       (reach + (unit + extra) / Estimate::kEps + std::abs(value));
    const double error = gap <= extra ? 0 : static_cast<double>((gap - extra) / unit);
    return {std::abs(gap - reach) > slack ? gap < reach : is_precisely_inside(i, place, more),
            error};
  }

  // Inlined with all that it calls, it would take most of a minute to compile.
  [[nodiscard, gnu::noinline]] std::uint64_t nearest(std::size_t i) const {
    const Row& row = rows_[row_of(i)];
    if (const std::optional<double> fixed = fixed_at(row, i)) return kFormat.from_double(*fixed);
    // A sum may cancel past any estimate.
    if (kind_ == RowKind::sum) {
      const RealScope scope(precision());
      return round_to(kFormat, precise_target_at(i).value);
    }
    const RealScope scope(RealScope::kEstimate);
    return round_to(kFormat, target_at(row, i).value);
  }

 private:
  struct Row {
    RowSpecials specials;
    Estimate estimate;
  };

  static Measure exactly(bool is_right) { return {is_right, is_right ? 0 : kRowInfinity}; }

  // An infinity stands for the power of two past the finite values.
  static Wide value_at(std::int64_t place) {
    const auto magnitude = static_cast<std::uint64_t>(std::abs(place));
    const Wide size = kFormat.is_finite(magnitude) ? kFormat.to_double(magnitude)
                                                   : std::ldexp(Wide{2}, kFormat.max_exponent());
    return place < 0 ? -size : size;
  }

  [[nodiscard]] ArrayView row_at(std::size_t r) const { return x_.slice(r * cols_, cols_); }
  [[nodiscard]] double element(std::size_t i) const {
    return has_one_output(kind_) ? 0 : Estimate::element(x_, i);
  }

  void summarise(std::size_t r) {
    const ArrayView row = row_at(r);
    RowSpecials specials;
    Wide size = 0;
    for (std::size_t i = 0; i < cols_; ++i) {
      const std::uint64_t bits = row.at<kFormat.width()>(i);
      const Wide x = kFormat.to_double(bits);
      if (kFormat.is_finite(bits)) {
        specials.has_finite = true;
        specials.has_subnormal |= kFormat.is_subnormal(bits);
        size += is_norm(kind_) ? x * x : std::abs(x);
      } else if (kFormat.is_nan(bits)) {
        specials.has_nan = true;
      } else {
        (x > 0 ? specials.has_plus_infinity : specials.has_minus_infinity) = true;
      }
    }
    constexpr FloatFormat kCompute = Estimate::kIsF64 ? kF64 : kF32;
    specials.overflows = (kind_ == RowKind::sum || is_norm(kind_)) && !specials.has_nan &&
                         size > kCompute.to_double(kCompute.largest());
    rows_[r].specials = specials;
    if (specials.result(kind_)) return;
    rows_[r].estimate = {kind_, row, contract_.eps,
                         weights_.empty() ? nullptr : &weights_[r * cols_]};
  }

  [[nodiscard]] std::optional<double> fixed_at(const Row& row, std::size_t i) const {
    if (const auto of_the_row = row.specials.result(kind_)) return of_the_row;
    if (element(i) != -kRowInfinity) return std::nullopt;
    return kind_ == RowKind::softmax ? 0 : -kRowInfinity;
  }

  [[nodiscard]] RowTarget<Wide> target_at(const Row& row, std::size_t i) const {
    return row.estimate.target(element(i), weights_.empty() ? 0 : weights_[i]);
  }

  // Enough for a sum to be exact, and for a bound's `tiny` to break a tie at 1.
  [[nodiscard]] int precision() const {
    if (kind_ == RowKind::sum) return precision_for(kFormat);
    return Estimate::kIsF64 ? 1088 : 192;
  }

  [[nodiscard]] RowTarget<Real> precise_target_at(std::size_t i) const {
    const std::scoped_lock lock(precise_mutex_);
    const std::size_t r = row_of(i);
    const Precise& row = precise_.try_emplace(r, kind_, row_at(r), contract_.eps).first->second;
    return row.target(element(i), kind_ == RowKind::softmax ? row.weight(element(i)) : 0);
  }

  [[nodiscard]] bool is_precisely_inside(std::size_t i, std::int64_t place, double more) const {
    const RealScope scope(precision());
    const auto [value, unit, extra] = precise_target_at(i);
    const Real reach = contract_.ulps * unit + extra + more;
    return kFormat.ordinal(round_to(kFormat, value - reach)) <= place &&
           place <= kFormat.ordinal(round_to(kFormat, value + reach));
  }

  ArrayView x_;
  RowContract contract_;
  RowKind kind_;
  std::size_t cols_;
  std::vector<Row> rows_;
  std::vector<Wide> weights_;
  mutable std::mutex precise_mutex_;
  mutable std::map<std::size_t, Precise> precise_;
};

template <FloatFormat kFormat>
class RowBound {
 public:
  static constexpr bool kFlushesAreErrors = false;

  RowBound(Operand x, const RowContract& contract)
      : x_(x), contract_(contract), readings_(std::make_unique<Readings>(x.values, contract)) {}

  [[nodiscard]] Measure measure(std::size_t i, std::uint64_t bits) const {
    return readings_->plain.measure(i, bits, 0);
  }

  [[nodiscard]] bool allows_flushed(std::size_t i, std::uint64_t bits) const {
    const double more =
        RowReference<double, kFormat>::kTiny *
        (contract_.kind == RowKind::sum ? static_cast<double>(contract_.rows.cols) : 1);
    return readings_->plain.measure(i, bits, more).is_inside ||
           (readings_->plain.has_subnormal(i) && flushed().measure(i, bits, more).is_inside);
  }

  [[nodiscard]] double error_in_ulps(std::size_t i, std::uint64_t bits) const {
    return measure(i, bits).error;
  }
  [[nodiscard]] std::uint64_t nearest(std::size_t i) const { return readings_->plain.nearest(i); }

  [[nodiscard]] std::string explain(std::size_t i, Ftz /*ftz*/) const {
    const std::string row = row_text(x_, contract_.rows, readings_->plain.row_of(i));
    return has_one_output(contract_.kind) ? row : element_text(x_, i) + " in " + row;
  }

  [[nodiscard]] static std::string advice(double error) { return advice_on_ulps(error); }

 private:
  struct Readings {
    Readings(ArrayView x, const RowContract& contract) : plain(x, contract) {}

    RowIntervals<kFormat> plain;
    std::once_flag is_flushed;
    Array without_subnormals;
    std::optional<RowIntervals<kFormat>> flushed;
  };

  [[nodiscard]] const RowIntervals<kFormat>& flushed() const {
    std::call_once(readings_->is_flushed, [this, x = x_.values] {
      readings_->without_subnormals = Array::generate(x.dtype(), x.size(), [x](std::size_t i) {
        return kFormat.is_subnormal(x[i]) ? 0 : x[i];
      });
      readings_->flushed.emplace(readings_->without_subnormals.view(), contract_);
    });
    return readings_->flushed.value();
  }

  Operand x_;
  RowContract contract_;
  std::unique_ptr<Readings> readings_;
};

}  // namespace

std::unique_ptr<Judge> make_row_judge(Operand x, const RowContract& contract) {
  const std::size_t n = has_one_output(contract.kind) ? contract.rows.count : x.values.size();
  return with_format_of(x.values.dtype(), [&]<FloatFormat kFormat>() {
    return make_bounded_judge(x.values.dtype(), n, RowBound<kFormat>(x, contract));
  });
}

}  // namespace ulpgate
