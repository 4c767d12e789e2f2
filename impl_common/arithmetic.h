// Each arithmetic operation on one pair of floats or doubles.
#pragma once

#include "impl_common/portable.h"
#include "ulpgate/signatures.h"

namespace ulpgate {

template <class Float>
ULPGATE_HOST_DEVICE constexpr Float compute(Add /*op*/, Float x, Float y) {
  return x + y;
}
template <class Float>
ULPGATE_HOST_DEVICE constexpr Float compute(Sub /*op*/, Float x, Float y) {
  return x - y;
}
template <class Float>
ULPGATE_HOST_DEVICE constexpr Float compute(Mul /*op*/, Float x, Float y) {
  return x * y;
}
template <class Float>
ULPGATE_HOST_DEVICE constexpr Float compute(Div /*op*/, Float x, Float y) {
  return x / y;
}

template <class Float>
ULPGATE_HOST_DEVICE constexpr Float compute(Logaddexp /*op*/, Float x, Float y) {
  const Float greater = x > y || portable::isnan(x) ? x : y;
  // Between two like infinities the gap is NaN, and the result is that infinity.
  const Float gap = portable::abs(x - y);
  return portable::isnan(gap) ? greater : greater + portable::log1p(portable::exp(-gap));
}

}  // namespace ulpgate
