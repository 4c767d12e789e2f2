// Sums, products and quotients of f32 in integer arithmetic. The processor has the special cases.
#include <algorithm>
#include <bit>
#include <cmath>

#include "ulpgate/variant.h"

namespace ulpgate::mutated::arithmetic {
namespace {

// significand * 2^exponent, with the significand's leading bit at 23.
struct Parts {
  std::uint64_t significand;
  int exponent;
};

std::uint32_t magnitude_of(float x) { return std::bit_cast<std::uint32_t>(x) & 0x7fff'ffff; }

bool is_special(float x) { return magnitude_of(x) == 0 || magnitude_of(x) >= 0x7f80'0000; }

Parts parts_of(float x) {
  const std::uint32_t bits = magnitude_of(x);
  const int shift = std::max(std::countl_zero(bits) - 8, 0);
  const int field = std::max(static_cast<int>(bits >> 23), 1);
  return {((bits << shift) & 0x7f'ffff) | 0x80'0000, field - shift - 150};
}

// The lowest bit is set if any bit that is dropped was.
std::uint64_t shift_right_sticky(std::uint64_t value, int count) {
  const int places = std::min(count, 63);
  return (value >> places) | static_cast<std::uint64_t>(value >> places << places != value);
}

float rounded(bool is_negative, std::uint64_t significand, int exponent) {
  const int zeros = std::countl_zero(significand);
  const int field = exponent - zeros + 190;
  const std::uint64_t kept = shift_right_sticky(significand << zeros, 38 + std::max(1 - field, 0));
  const auto binades = static_cast<std::uint64_t>(std::max(field - 1, 0));
  const std::uint64_t bits = (binades << 23) + ((kept + 1 + ((kept >> 2) & 1)) >> 2);
  const auto magnitude = static_cast<std::uint32_t>(std::min<std::uint64_t>(bits, 0x7f80'0000));
  return std::bit_cast<float>(is_negative ? magnitude | 0x8000'0000 : magnitude);
}

float sum(float x, float y) {
  if (is_special(x) || is_special(y) || magnitude_of(x) == magnitude_of(y)) return x + y;
  if (magnitude_of(x) < magnitude_of(y)) std::swap(x, y);
  const Parts a = parts_of(x);
  const Parts b = parts_of(y);
  const std::uint64_t large = a.significand << 3;
  const std::uint64_t small = shift_right_sticky(b.significand << 3, a.exponent - b.exponent);
  const bool adds = std::signbit(x) == std::signbit(y);
  return rounded(std::signbit(x), adds ? large + small : large - small, a.exponent - 3);
}

float product(float x, float y) {
  if (is_special(x) || is_special(y)) return x * y;
  const Parts a = parts_of(x);
  const Parts b = parts_of(y);
  const std::uint64_t exact = a.significand * b.significand;
  const auto sticky = static_cast<std::uint64_t>((exact & 0xf'ffff) != 0);
  return rounded(std::signbit(x) != std::signbit(y), (exact >> 20) | sticky,
                 a.exponent + b.exponent + 20);
}

float quotient(float x, float y) {
  if (is_special(x) || is_special(y)) return x / y;
  const Parts a = parts_of(x);
  const Parts b = parts_of(y);
  const std::uint64_t dividend = a.significand << 26;
  const auto sticky = static_cast<std::uint64_t>(dividend % b.significand > 0);
  return rounded(std::signbit(x) != std::signbit(y), (dividend / b.significand) | sticky,
                 a.exponent - b.exponent - 26);
}

template <class Op, float (*kFormula)(float, float)>
const Variant<Op> variant{
    {.name = "textbook"},
    [](std::span<const float> x, std::span<const float> y, std::span<float> out, const Context&) {
      std::transform(x.begin(), x.end(), y.begin(), out.begin(), kFormula);
    }};

[[maybe_unused]] const std::tuple variants{&variant<Add, sum>, &variant<Mul, product>,
                                           &variant<Div, quotient>};

}  // namespace
}  // namespace ulpgate::mutated::arithmetic
