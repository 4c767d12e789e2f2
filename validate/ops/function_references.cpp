#include "validate/ops/function_references.h"

#include <cmath>
#include <numbers>

namespace ulpgate {
namespace {

// The C library documents at most 5 ulps for the functions that are used here, and each formula has
// a few roundings more. `growth` is by how much it magnifies an error in its argument.
template <class Wide>
Estimate<Wide> estimated(Wide anchor, Wide offset, Wide growth = 0) {
  // Far below any format's least value, and far above where Wide loses digits.
  constexpr Wide kFaintest = std::numeric_limits<Wide>::min() * Wide{0x1p200};
  if (std::abs(offset) < kFaintest) return {anchor, std::copysign(kFaintest, offset), 0};
  return {anchor, offset,
          std::abs(offset) * std::numeric_limits<Wide>::epsilon() * (12 + 8 * growth)};
}

template <class Wide>
Estimate<Wide> estimate_tanh(Wide x) {
  const Wide sign = std::copysign(Wide{1}, x);
  if (std::abs(x) > Wide{0.55}) return estimated(sign, -2 * sign / (std::exp(2 * sign * x) + 1));
  if (std::abs(x) > Wide{0x1p-12}) return estimated<Wide>(0, std::tanh(x));
  const Wide square = x * x;
  return estimated(x, -x * square / 3 * (1 - square * 2 / 5 + square * square * 17 / 105));
}

// Times `factor`.
template <class Wide>
Estimate<Wide> estimate_sigmoid(Wide factor, Wide x, Wide growth = 0) {
  if (std::abs(x) < 1) return estimated(factor / 2, factor * std::tanh(x / 2) / 2, growth);
  const Wide small = std::exp(-std::abs(x));
  const Wide share = factor * (small / (1 + small));
  return x > 0 ? estimated(factor, -share, growth) : estimated<Wide>(0, share, growth);
}

template <class Wide>
Estimate<Wide> estimate_gelu(Wide x) {
  const Wide scaled = x / std::numbers::sqrt2_v<Wide>;
  if (std::abs(x) < 1) return estimated(x / 2, x * std::erf(scaled) / 2);
  const Wide share = x * std::erfc(std::abs(scaled)) / 2;
  return x > 0 ? estimated(x, -share, x * x) : estimated<Wide>(0, share, x * x);
}

}  // namespace

std::optional<double> fixed_result(FunctionKind function, Point at) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const auto [x, y] = at;
  if (std::isunordered(x, y) || (function == FunctionKind::log && x < 0)) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  if (std::isfinite(x) && (function == FunctionKind::logaddexp ? std::isfinite(y) : x != 0)) {
    return std::nullopt;
  }
  const auto one_of = [at](double at_lowest, double at_zero, double at_highest) {
    if (at.x == 0) return at_zero;
    return at.x < 0 ? at_lowest : at_highest;
  };
  switch (function) {
    case FunctionKind::exp: return one_of(0, 1, kInfinity);
    case FunctionKind::log: return x == 0 ? -kInfinity : kInfinity;
    case FunctionKind::tanh: return one_of(-1, x, 1);
    case FunctionKind::sigmoid: return one_of(0, 0.5, 1);
    case FunctionKind::silu:
    case FunctionKind::gelu:
    case FunctionKind::gelu_tanh: return one_of(-0.0, x, kInfinity);
    case FunctionKind::logaddexp: return std::max(x, y);
  }
  return std::nullopt;
}

template <class Wide>
Estimate<Wide> estimate_of(FunctionKind function, Point at) {
  const Wide x = at.x;
  switch (function) {
    case FunctionKind::exp:
      if (std::abs(x) < Wide{0.25}) return estimated<Wide>(1, std::expm1(x));
      return estimated<Wide>(0, std::exp(x));
    case FunctionKind::log: return x == 1 ? Estimate<Wide>{} : estimated<Wide>(0, std::log(x));
    case FunctionKind::tanh: return estimate_tanh(x);
    case FunctionKind::sigmoid: return estimate_sigmoid<Wide>(1, x);
    case FunctionKind::silu: return estimate_sigmoid(x, x);
    case FunctionKind::gelu: return estimate_gelu(x);
    case FunctionKind::gelu_tanh: {
      const Wide inner = 2 * std::numbers::sqrt2_v<Wide> * std::numbers::inv_sqrtpi_v<Wide> *
                         (x + x * x * x * 44'715 / 1'000'000);
      return estimate_sigmoid(x, inner, 1 + std::abs(inner));
    }
    case FunctionKind::logaddexp: {
      const Wide gap = std::abs(x - at.y);
      return estimated<Wide>(std::max(at.x, at.y), std::log1p(std::exp(-gap)), gap);
    }
  }
  return {};
}
template Estimate<double> estimate_of(FunctionKind, Point);
template Estimate<long double> estimate_of(FunctionKind, Point);

Real textbook_value(FunctionKind function, Point at) {
  const Real x = at.x;
  const auto sigmoid = [](const Real& of) { return 1 / (1 + exp(-of)); };
  switch (function) {
    case FunctionKind::exp: return exp(x);
    case FunctionKind::log: return log(x);
    case FunctionKind::tanh: return tanh(x);
    case FunctionKind::sigmoid: return sigmoid(x);
    case FunctionKind::silu: return x * sigmoid(x);
    case FunctionKind::gelu: return x / 2 * erfc(-x / sqrt(Real(2)));
    case FunctionKind::gelu_tanh:
      return x * sigmoid(2 * sqrt(2 / Real::pi()) * (x + x * x * x * 44'715 / 1'000'000));
    case FunctionKind::logaddexp: return std::max(at.x, at.y) + log1p(exp(-abs(x - at.y)));
  }
  return {};
}

}  // namespace ulpgate
