// The functions as one writes them on a library of mathematics, in the forms that do not cancel.
#pragma once

#include <numbers>

#include "impl_common/arithmetic.h"
#include "impl_common/functions/family.h"

namespace ulpgate {

// The C library, or in device code CUDA's.
struct StandardMath {
  ULPGATE_HOST_DEVICE static auto exp(auto x) { return portable::exp(x); }
  ULPGATE_HOST_DEVICE static auto log(auto x) { return portable::log(x); }
  ULPGATE_HOST_DEVICE static auto tanh(auto x) { return portable::tanh(x); }
  ULPGATE_HOST_DEVICE static auto divide(auto x, auto y) { return x / y; }
};

template <class Float, class Math = StandardMath>
class ByLibrary {
 public:
  ULPGATE_HOST_DEVICE static Float of(Exp /*op*/, Float x) { return Math::exp(x); }
  ULPGATE_HOST_DEVICE static Float of(Log /*op*/, Float x) { return Math::log(x); }
  ULPGATE_HOST_DEVICE static Float of(Tanh /*op*/, Float x) { return Math::tanh(x); }
  ULPGATE_HOST_DEVICE static Float of(Sigmoid /*op*/, Float x) { return times_sigmoid(1, x); }
  ULPGATE_HOST_DEVICE static Float of(Silu /*op*/, Float x) {
    return times_sigmoid(above_infinity(x), x);
  }
  ULPGATE_HOST_DEVICE static Float of(Gelu /*op*/, Float x) {
    return above_infinity(x) / 2 * portable::erfc(x * (-std::numbers::sqrt2_v<Float> / 2));
  }
  ULPGATE_HOST_DEVICE static Float of(GeluTanh /*op*/, Float x) {
    constexpr auto kScale = static_cast<Float>(2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi);
    constexpr auto kCubic = static_cast<Float>(0.044715);
    return times_sigmoid(above_infinity(x), kScale * (x + kCubic * x * x * x));
  }
  ULPGATE_HOST_DEVICE static Float of(WideLogaddexp /*op*/, Float x, Float y) {
    return compute(Logaddexp{}, x, y);
  }

 private:
  static constexpr Float kLowest = std::numeric_limits<Float>::lowest();

  // An activation is x times a factor that is 0 at -inf, and infinity times zero would be NaN.
  ULPGATE_HOST_DEVICE static Float above_infinity(Float x) {
    return x < kLowest ? Float{kLowest} : x;
  }
  ULPGATE_HOST_DEVICE static Float times_sigmoid(Float factor, Float x) {
    return Math::divide(factor, 1 + Math::exp(-x));
  }
};

}  // namespace ulpgate
