#pragma once

#include <array>
#include <cstdint>

#include "validate/numbers/float_format.h"

namespace ulpgate {

// A fixed-point number wide enough to add multiples of any doubles without rounding.
class ExactSum {
 public:
  // Adds value * count * 2^scale, for a finite value, a count below 2^44 and a scale in [-64, 8].
  ExactSum& add(double value, std::uint64_t count = 1, int scale = 0);

  // The leading 64 bits, ready for FloatFormat::round.
  [[nodiscard]] Unpacked leading_bits() const;

 private:
  static constexpr int kLowestExponent = -1152;
  // Two's complement, lowest limb first.
  std::array<std::uint64_t, 36> limbs_{};
};

}  // namespace ulpgate
