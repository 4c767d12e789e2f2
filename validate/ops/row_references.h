// The exact value of each output of a row, and its bound, for a row with no NaN and no infinity but
// a softmax's -inf. `Number` is a wide float for an estimate, and Real for a close call.
#pragma once

#include <cmath>

#include "ulpgate/operation.h"
#include "validate/numbers/array.h"
#include "validate/numbers/float_format.h"

namespace ulpgate {

enum class RowKind : std::uint8_t { sum, logsumexp, softmax, log_softmax, rms_norm, layer_norm };

constexpr bool has_one_output(RowKind kind) { return kind <= RowKind::logsumexp; }
constexpr bool is_norm(RowKind kind) { return kind >= RowKind::rms_norm; }

// Its error does not grow with the number of terms.
template <class Number>
class RowTotal {
 public:
  void add(const Number& term) {
    const Number next = sum_ + term;
    if constexpr (std::is_floating_point_v<Number>) {
      const Number taken = next - sum_;
      lost_ += (sum_ - (next - taken)) + (term - taken);
    }
    sum_ = next;
  }
  [[nodiscard]] Number value() const { return sum_ + lost_; }

 private:
  Number sum_ = 0;
  Number lost_ = 0;
};

// An output may be off by ulps * unit + extra.
template <class Number>
struct RowTarget {
  Number value = 0;
  Number unit = 0;
  Number extra = 0;
};

template <class Number, FloatFormat kFormat>
class RowReference {
 public:
  static constexpr bool kIsF64 = kFormat.width() == 8;
  static constexpr double kEps = kIsF64 ? 0x1p-52 : 0x1p-23;
  static constexpr double kTiny = kIsF64 ? 0x1p-1022 : 0x1p-126;

  RowReference() = default;

  // A softmax leaves each element's `weight` in `weights`, unless that is null.
  RowReference(RowKind kind, ArrayView row, double eps, Number* weights = nullptr) : kind_(kind) {
    using std::abs, std::log, std::sqrt;
    const auto total_of = [&](const auto& term) {
      RowTotal<Number> total;
      for (std::size_t i = 0; i < row.size(); ++i) total.add(term(element(row, i), i));
      return total.value();
    };
    const auto mean_of = [&](const auto& term) {
      return total_of([&](double x, std::size_t) { return term(Number(x)); }) /
             static_cast<double>(row.size());
    };
    if (kind == RowKind::sum) {
      bool is_whole = true;
      total_ = total_of([](double x, std::size_t) { return Number(x); });
      size_ = total_of([&](double x, std::size_t) {
        is_whole = is_whole && x == std::trunc(x);
        return Number(abs(x));
      });
      if (is_whole && size_ <= 2 / kEps) size_ = 0;
    } else if (is_norm(kind)) {
      const Number r = sqrt(mean_of([](const Number& x) { return x * x; }) + eps);
      total_ = r;
      if (kind == RowKind::rms_norm) return;
      shift_ = mean_of([](const Number& x) { return x; });
      rest_of_shift_ = mean_of([&](const Number& x) { return x - shift_; });
      total_ = sqrt(mean_of([&](const Number& x) { return shifted(x) * shifted(x); }) + eps);
      size_ = r / total_;
    } else {
      double greatest = element(row, 0);
      for (std::size_t i = 1; i < row.size(); ++i) greatest = std::max(greatest, element(row, i));
      shift_ = greatest;
      total_ = total_of([&](double x, std::size_t i) {
        return weights == nullptr ? weight(x) : weights[i] = weight(x);
      });
      if (kind != RowKind::softmax) total_ = log(total_);
    }
  }

  static double element(ArrayView row, std::size_t i) {
    return kFormat.to_double(row.at<kFormat.width()>(i));
  }

  [[nodiscard]] Number weight(double x) const {
    using std::exp;
    // Beyond this it is nothing beside `tiny`, and an underflow is slow.
    constexpr double kNegligible = kIsF64 ? -1400 : -700;
    return Number(x) - shift_ < kNegligible ? Number(0) : exp(Number(x) - shift_);
  }

  // `x` is the element at the output's place, if it has one.
  [[nodiscard]] RowTarget<Number> target(double x, const Number& its_weight) const {
    using std::abs;
    if (kind_ == RowKind::sum) return {total_, kEps * size_};
    if (kind_ == RowKind::softmax) {
      const Number v = its_weight / total_;
      return {v, kEps * v, (v == 0 ? v : 2 * kEps * v * (shift_ - x)) + 2 * kTiny};
    }
    if (!is_norm(kind_)) {
      const Number v = kind_ == RowKind::logsumexp ? shift_ + total_ : shifted(x) - total_;
      return {v, kEps, 2 * kEps * abs(v)};
    }
    const Number v = shifted(x) / total_;
    if (kind_ == RowKind::rms_norm) return {v, kEps * abs(v), 2 * kTiny};
    return {v, kEps * size_ * (1 + abs(v))};
  }

 private:
  [[nodiscard]] Number shifted(const Number& x) const { return x - shift_ - rest_of_shift_; }

  RowKind kind_ = RowKind::sum;
  // The greatest element or the mean, and what rounding the mean has left out.
  Number shift_ = 0;
  Number rest_of_shift_ = 0;
  // The sum, that of the weights, its logarithm, or a norm's divisor.
  Number total_ = 0;
  // Of a sum, that of the magnitudes, or 0 if it must be exact. Of layer_norm, r / s.
  Number size_ = 0;
};

}  // namespace ulpgate
