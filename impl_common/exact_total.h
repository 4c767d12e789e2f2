// A sum of floats with no rounding, and so the same in any order. It works on bits, which no
// floating-point mode can change.
#pragma once

#include "impl_common/float_bits.h"

namespace ulpgate {

// A fixed-point number in units of T's least subnormal, as digits of 32 bits. Each has 64 to hold
// it, so that carries can wait for 2^30 additions.
template <class T>
struct ExactTotal {
  static constexpr int kDigitBits = 32;
  // With room for 2^40 of the largest value, and for the three digits that one addition touches.
  static constexpr int kDigits = (2 * kBias<T> + kFractionBits<T> + 40) / kDigitBits + 3;
  enum Special : std::uint8_t { kPlusInfinity = 1, kMinusInfinity = 2, kNan = 3 };

  portable::array<std::int64_t, kDigits> digits{};
  unsigned specials = 0;

  // Calls `add_to(digit, amount)` for the parts of `x`, or returns its Special. A wider `x` must
  // be a sum of values of T.
  template <class From, class AddTo>
  ULPGATE_HOST_DEVICE static unsigned split(From x, const AddTo& add_to) {
    const std::uint64_t magnitude = magnitude_bits(x);
    const bool is_negative = to_bits(x) != magnitude;
    if (magnitude > kInfinityBits<From>) return kNan;
    if (magnitude == kInfinityBits<From>) return is_negative ? kMinusInfinity : kPlusInfinity;
    if (magnitude == 0) return 0;

    const auto field = static_cast<int>(magnitude >> kFractionBits<From>);
    const int binades = field == 0 ? 0 : field - 1;
    std::uint64_t significand =
        magnitude - (static_cast<std::uint64_t>(binades) << kFractionBits<From>);
    int place = binades - (kBias<From> + kFractionBits<From>)+(kBias<T> + kFractionBits<T>);
    if (place < 0) {
      significand >>= -place;
      place = 0;
    }
    const int digit = place / kDigitBits;
    const int shift = place % kDigitBits;
    const std::int64_t sign = is_negative ? -1 : 1;
    const std::uint64_t above = significand >> (kDigitBits - shift);
    add_to(digit, sign * static_cast<std::uint32_t>(significand << shift));
    add_to(digit + 1, sign * static_cast<std::uint32_t>(above));
    if constexpr (sizeof(From) == 8) {
      add_to(digit + 2, sign * static_cast<std::uint32_t>(above >> kDigitBits));
    }
    return 0;
  }

  template <class From>
  ULPGATE_HOST_DEVICE void add(From x) {
    specials |= split(x, [this](int digit, std::int64_t amount) { digits[digit] += amount; });
  }

  ULPGATE_HOST_DEVICE void merge(const ExactTotal& other) {
    for (int i = 0; i < kDigits; ++i) digits[i] += other.digits[i];
    specials |= other.specials;
    carry();
  }

  // Leaves the sign in the last digit.
  ULPGATE_HOST_DEVICE void carry() {
    for (int i = 0; i + 1 < kDigits; ++i) {
      digits[i + 1] += digits[i] >> kDigitBits;
      digits[i] = static_cast<std::uint32_t>(digits[i]);
    }
  }

  // To nearest, with ties to even.
  [[nodiscard]] ULPGATE_HOST_DEVICE T rounded() const {
    ExactTotal size = *this;
    size.carry();
    const bool is_negative =
        specials == 0 ? size.digits[kDigits - 1] < 0 : specials == kMinusInfinity;
    if (is_negative) {
      for (std::int64_t& digit : size.digits) digit = -digit;
      size.carry();
    }
    std::uint64_t bits = specials == 0 ? size.rounded_magnitude() : kInfinityBits<T>;
    if (specials == kNan) bits |= std::uint64_t{1} << (kFractionBits<T> - 1);
    return bit_cast<T>(static_cast<BitsOf<T>>(bits | (is_negative ? kSignBit<BitsOf<T>> : 0)));
  }

 private:
  [[nodiscard]] ULPGATE_HOST_DEVICE std::uint64_t rounded_magnitude() const {
    int top = kDigits - 1;
    while (top > 0 && digits[top] == 0) --top;
    int length = top * kDigitBits;
    for (std::int64_t left = digits[top]; left != 0; left >>= 1) ++length;
    const int binades = length > kFractionBits<T> ? length - kFractionBits<T> - 1 : 0;
    if (binades >= 2 * kBias<T>) return kInfinityBits<T>;

    // The significand and one more bit, and whether any is set below those.
    std::uint64_t kept = 0;
    bool has_more = false;
    for (int i = 0; i <= top; ++i) {
      const auto digit = static_cast<std::uint64_t>(digits[i]);
      const int up = i * kDigitBits + 1 - binades;
      const int down = up < -kDigitBits ? kDigitBits : -up;
      kept |= up >= 0 ? digit << up : digit >> down;
      has_more = has_more || (up < 0 && digit >> down << down != digit);
    }
    const bool rounds_up = (kept & 1) != 0 && (has_more || (kept & 2) != 0);
    return (static_cast<std::uint64_t>(binades) << kFractionBits<T>)+(kept >> 1) +
           (rounds_up ? 1 : 0);
  }
};

}  // namespace ulpgate
