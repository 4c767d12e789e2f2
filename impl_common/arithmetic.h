// Each arithmetic operation on one pair of floats or doubles.
#pragma once

#include <cmath>

#include "ulpgate/signatures.h"

namespace ulpgate {

template <class Float>
constexpr Float compute(Add /*op*/, Float x, Float y) {
  return x + y;
}
template <class Float>
constexpr Float compute(Sub /*op*/, Float x, Float y) {
  return x - y;
}
template <class Float>
constexpr Float compute(Mul /*op*/, Float x, Float y) {
  return x * y;
}
template <class Float>
constexpr Float compute(Div /*op*/, Float x, Float y) {
  return x / y;
}

template <class Float>
constexpr Float compute(Logaddexp /*op*/, Float x, Float y) {
  const Float greater = x > y || std::isnan(x) ? x : y;
  // Between two like infinities the gap is NaN, and the result is that infinity.
  const Float gap = std::abs(x - y);
  return std::isnan(gap) ? greater : greater + std::log1p(std::exp(-gap));
}

}  // namespace ulpgate
