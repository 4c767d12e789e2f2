// How the harness works with Real. A computation is first estimated on intervals of long double.
// Whatever cannot tell its answer from an interval raises a doubt, and MPFR then decides.
#pragma once

#include "ulpgate/operation.h"
#include "validate/numbers/float_format.h"

namespace ulpgate {

// Sets how this thread computes with Real, for as long as it lives.
class RealScope {
 public:
  static constexpr int kEstimate = 0;

  explicit RealScope(int precision);
  ~RealScope();
  RealScope(const RealScope&) = delete;
  RealScope& operator=(const RealScope&) = delete;

  [[nodiscard]] static bool is_in_doubt();

 private:
  int outer_precision_;
};

// Enough bits that the cube of the format's smallest value is not lost beside 1.
constexpr int precision_for(FloatFormat format) { return 128 - 3 * format.tiny_exponent(); }

// The answer of `question`, which computes with Real.
template <class Question>
auto decide(FloatFormat format, const Question& question) {
  {
    const RealScope scope(RealScope::kEstimate);
    const auto answer = question();
    if (!RealScope::is_in_doubt()) return answer;
  }
  const RealScope scope(precision_for(format));
  return question();
}

// To nearest, ties to even.
std::uint64_t round_to(FloatFormat format, const Real& x);

// The spacing of the format's values at `x`. Past the finite ones it grows no further.
Real ulp_at(FloatFormat format, const Real& x);

// To within `tolerance`, or that share of a value above 1.
double approximately(const Real& x, double tolerance);

}  // namespace ulpgate
