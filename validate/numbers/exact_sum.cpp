#include "validate/numbers/exact_sum.h"

#include <algorithm>
#include <bit>

namespace ulpgate {

ExactSum& ExactSum::add(double value, std::uint64_t count, int scale) {
  const Unpacked parts = kF64.unpack(std::bit_cast<std::uint64_t>(value));
  const auto position = static_cast<std::size_t>(parts.exponent + scale - kLowestExponent);
  // The significand is shifted first and multiplied limb by limb, so nothing passes 128 bits.
  __uint128_t shifted = __uint128_t{parts.significand} << (position % 64);
  __int128_t carry = 0;
  for (std::size_t limb = position / 64; limb < limbs_.size(); ++limb, shifted >>= 64) {
    const __int128_t term = __int128_t{static_cast<std::uint64_t>(shifted)} * count;
    carry += limbs_[limb] + (parts.negative ? -term : term);
    limbs_[limb] = static_cast<std::uint64_t>(carry);
    carry >>= 64;
  }
  return *this;
}

Unpacked ExactSum::leading_bits() const {
  auto magnitude = limbs_;
  const bool negative = (limbs_.back() >> 63) != 0;
  if (negative) {
    bool carry = true;
    for (std::uint64_t& limb : magnitude) {
      limb = ~limb + static_cast<std::uint64_t>(carry);
      carry = carry && limb == 0;
    }
  }

  std::size_t top = magnitude.size() - 1;
  while (top > 0 && magnitude[top] == 0) --top;
  if (top == 0) return {negative, magnitude[0], kLowestExponent};

  const int spare = std::countl_zero(magnitude[top]);
  const __uint128_t window = (__uint128_t{magnitude[top]} << 64 | magnitude[top - 1]) << spare;
  const bool inexact = static_cast<std::uint64_t>(window) != 0 ||
                       std::any_of(magnitude.begin(), magnitude.begin() + top - 1,
                                   [](std::uint64_t limb) { return limb != 0; });
  return {negative, static_cast<std::uint64_t>(window >> 64) | static_cast<std::uint64_t>(inexact),
          kLowestExponent + 64 * static_cast<int>(top) - spare};
}

}  // namespace ulpgate
