// The exact values of the functions, twice: estimated quickly, and by the textbook with Real.
#pragma once

#include "ulpgate/operation.h"

namespace ulpgate {

enum class FunctionKind : std::uint8_t {
  exp,
  log,
  tanh,
  sigmoid,
  silu,
  gelu,
  gelu_tanh,
  logaddexp
};

// A value is anchor + offset. The anchor is exact, and is what the function tends to nearby: 1, 1/2
// or x. A sum would lose on which side of it the value lies, for a third of all inputs.
template <class Wide>
struct Estimate {
  Wide anchor = 0;
  // Never 0 unless it is exactly that.
  Wide offset = 0;
  // How far the offset may be off.
  Wide slack = 0;
};

// Only logaddexp reads `y`.
struct Point {
  double x = 0;
  double y = 0;
};

// The result where the contract allows no other: at NaN, zeros and infinities, and where the
// function is undefined.
std::optional<double> fixed_result(FunctionKind function, Point at);

// These two are for any other point. Wide is double or long double.
template <class Wide>
Estimate<Wide> estimate_of(FunctionKind function, Point at);
Real textbook_value(FunctionKind function, Point at);

}  // namespace ulpgate
