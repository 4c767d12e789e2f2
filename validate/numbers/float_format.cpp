#include "validate/numbers/float_format.h"

#include <cmath>

namespace ulpgate {

std::uint64_t FloatFormat::from_any_double(double value) const {
  // With no fraction, the code 0 is no zero but the binade below the least normal one.
  if (fraction_bits == 0 && value < std::ldexp(0.75, min_exponent())) return 0;
  return convert(kF64, std::bit_cast<std::uint64_t>(value));
}

double FloatFormat::any_to_double(std::uint64_t bits) const {
  return std::bit_cast<double>(kF64.convert(*this, bits));
}

}  // namespace ulpgate
