#include "validate/numbers/float_format.h"

namespace ulpgate {

std::uint64_t FloatFormat::from_any_double(double value) const {
  return convert(kF64, std::bit_cast<std::uint64_t>(value));
}

double FloatFormat::any_to_double(std::uint64_t bits) const {
  return std::bit_cast<double>(kF64.convert(*this, bits));
}

}  // namespace ulpgate
