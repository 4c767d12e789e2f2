// What the CPU's and the GPU's kernels for rows share: sums that keep what their additions lose,
// and the statistics that the parts of a row are merged by.
#pragma once

#include "impl_common/float_bits.h"
#include "ulpgate/rows.h"

namespace ulpgate {

// The contract's default, which is what a variant states that promises nothing closer.
inline constexpr double kUsualRowUlps = 32;

inline constexpr std::string_view kRunningCaveat =
    "It adds in the input's type, so a long row or a large element swamps the rest.";
inline constexpr std::string_view kFewRunningSumsCaveat =
    "It keeps several running sums, so a long row or a large element swamps the rest.";
inline constexpr std::string_view kUnshiftedCaveat =
    "It does not subtract the row's maximum, so large values overflow and low ones vanish.";
inline constexpr std::string_view kOnePassCaveat =
    "It takes the variance as a difference of squares, which a large mean cancels.";
inline constexpr std::string_view kNarrowSquaresCaveat =
    "It squares in 16 bits, which rounds coarsely, and in f16 overflows from 256.";
inline constexpr std::string_view kTopkByFloatsCaveat =
    "It compares floats, so it misplaces NaN and zeros, and may leave a placeholder for an index.";

// Knuth's two-sum.
template <class Float>
struct Compensated {
  Float sum = 0;
  Float lost = 0;

  ULPGATE_HOST_DEVICE void add(Float term) {
    const Float next = sum + term;
    const Float taken = next - sum;
    lost += (sum - (next - taken)) + (term - taken);
    sum = next;
  }
  ULPGATE_HOST_DEVICE void merge(Compensated other) {
    add(other.sum);
    lost += other.lost;
  }
  // Beside an infinite sum, what was lost is NaN.
  [[nodiscard]] ULPGATE_HOST_DEVICE Float value() const {
    return portable::isnan(lost) ? sum : sum + lost;
  }
};

}  // namespace ulpgate
