#include "validate/numbers/float_format.h"

namespace ulpgate {

std::uint64_t FloatFormat::from_double(double value) const {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const std::uint64_t field = kF64.magnitude(bits) >> kF64.fraction_bits;
  const auto lowest = static_cast<std::uint64_t>(min_exponent() - kF64.min_exponent()) + 1;
  // Every timed call needs a new input, so the usual value, a normal one, takes a short cut.
  if (field - lowest >= (largest() >> fraction_bits) - 1) return convert(kF64, bits);
  const std::uint64_t rebiased = kF64.magnitude(bits) - ((lowest - 1) << kF64.fraction_bits);
  return sign_bit() * (bits >> 63) |
         shift_right_to_nearest_even(2 * rebiased, kF64.fraction_bits + 1 - fraction_bits);
}

double FloatFormat::to_double(std::uint64_t bits) const {
  return std::bit_cast<double>(kF64.convert(*this, bits));
}

}  // namespace ulpgate
