#include "validate/ops/pair_rules.h"

#include "validate/edges.h"

namespace ulpgate {
namespace {

constexpr std::uint64_t two_to(int exponent) { return std::uint64_t{1} << exponent; }

// Modulo 2^64. Each of Newton's steps doubles the bits that are right, from three.
constexpr std::uint64_t inverse_of_odd(std::uint64_t odd) {
  std::uint64_t inverse = odd;
  for (int step = 0; step < 5; ++step) inverse *= 2 - odd * inverse;
  return inverse;
}

// Calls `use(significand, dropped, stands_alone)` with significands whose `dropped` low bits are a
// half plus a lone bit below an even rest, or a half minus a lone bit below an odd one.
template <class Use>
void for_each_near_tie(int precision, const Use& use) {
  for (int dropped = 2; dropped <= precision; ++dropped) {
    const std::uint64_t tie = two_to(precision - 1) | two_to(dropped - 1);
    const std::uint64_t odd = two_to(dropped) % two_to(precision);
    for (int bit = 0; bit < dropped - 1; ++bit) {
      const bool stands_alone = dropped == precision || bit == 0;
      use(tie + two_to(bit), dropped, stands_alone);
      use((tie | odd) - two_to(bit), dropped, stands_alone);
    }
  }
}

// Makes pairs out of integers and exponents.
class PairMaker {
 public:
  explicit PairMaker(FloatFormat format) : format_(format) {}

  PairCases sums() {
    for_each_near_tie(precision_, [&](std::uint64_t small, int dropped, bool stands_alone) {
      // 1.375, which neither carries nor borrows. If none of `small` is kept, this is the odd one.
      const std::uint64_t large = 11 * two_to(precision_ - 4);
      const bool is_under_half = (small >> (dropped - 1)) % 2 == 0;
      const std::uint64_t x =
          value(large + (dropped == precision_ && is_under_half ? 1 : 0), 1 - precision_);
      const std::uint64_t y = value(small, 1 - precision_ - dropped);
      const std::uint64_t sign = any_sign();
      for (const std::uint64_t other : {std::uint64_t{0}, format_.sign_bit()}) {
        cases_.add({x | sign, y | other}, stands_alone);
        cases_.add({y | other, x | sign}, stands_alone);
      }
    });
    for (const auto [x, y] : key_neighbours(format_)) {
      if (!format_.is_finite(y)) continue;
      const bool stands_alone = format_.is_subnormal(y) && !format_.is_negative(y);
      cases_.add({x, y}, stands_alone);
      cases_.add({y, x ^ format_.sign_bit()}, stands_alone);
    }
    return std::move(cases_);
  }

  PairCases products() {
    for (int bit = 0; bit < precision_ - 1; ++bit) {
      for (const std::uint64_t offset : {two_to(bit), -two_to(bit), std::uint64_t{0}}) {
        add_normal_product(precision_, offset);
        if (bit < precision_ - 2) add_normal_product(precision_ - 1, offset);
        add_subnormal_product(offset);
      }
    }
    for_each_near_tie(precision_, [&](std::uint64_t x, int dropped, bool stands_alone) {
      add_both_ways(value(x, tiny_), value(1, -dropped), stands_alone);
    });
    return std::move(cases_);
  }

  PairCases quotients() {
    for (int width = 2; width <= precision_ - 2; ++width) {
      const std::uint64_t divisor = odd_of(width);
      const std::uint64_t dividend = divisor * odd_of(precision_ - width);
      add_signed(value(dividend, 0), value(divisor, 0));
      // Half an odd multiple of the smallest subnormal: the only ties that division has.
      add_signed(value(dividend, tiny_), value(divisor, 1));
      add_signed(value(dividend, tiny_ + 2), value(divisor, 3));
    }
    // The reciprocals of about one small divisor in ten are far enough out to move these.
    for (std::uint64_t divisor = 3; divisor < 256; divisor += 2) {
      for (std::uint64_t odd = 1; odd <= 7 && odd * divisor < two_to(precision_); odd += 2) {
        add_signed(value(odd * divisor, tiny_), value(divisor, 1), odd <= 3);
        add_signed(value(odd * divisor, 0), value(divisor, 0), false);
      }
    }
    for (const bool is_above : {false, true}) {
      for (int width = 3; width <= precision_; ++width) {
        add_near_midpoint(width, precision_ + 1, is_above);
        add_near_midpoint(precision_, width, is_above);
      }
      for (int count = 0; count < 512; ++count) {
        add_near_midpoint(precision_, precision_ + 1, is_above, count < 32);
      }
    }
    for_each_near_tie(precision_, [&](std::uint64_t x, int dropped, bool stands_alone) {
      add_signed(value(x, tiny_), value(1, dropped), stands_alone);
    });
    return std::move(cases_);
  }

 private:
  // A random factor or divisor suits about one time in four, if any does.
  static constexpr int kTries = 200;

  [[nodiscard]] std::uint64_t value(std::uint64_t integer, int exponent) const {
    return format_.round({false, integer, exponent});
  }
  std::uint64_t any_sign() { return random_.bits() & format_.sign_bit(); }
  std::uint64_t odd_of(int width) { return random_.bits() >> (64 - width) | two_to(width - 1) | 1; }

  void add_signed(std::uint64_t x, std::uint64_t y, bool stands_alone = true) {
    cases_.add({x | any_sign(), y | any_sign()}, stands_alone);
  }
  void add_both_ways(std::uint64_t x, std::uint64_t y, bool stands_alone = true) {
    add_signed(x, y, stands_alone);
    add_signed(y, x, stands_alone);
  }

  // Whether the offset from a tie takes a product the other way than the tie would go.
  static bool decides(std::uint64_t offset, __uint128_t kept) {
    return offset == 0 || (kept % 2 == 1) == (static_cast<std::int64_t>(offset) < 0);
  }
  // The factor whose product with `odd` ends in `dropped` bits that are a half plus `offset`.
  static std::uint64_t cofactor(std::uint64_t odd, int dropped, std::uint64_t offset) {
    return (two_to(dropped - 1) + offset) * inverse_of_odd(odd) % two_to(dropped);
  }

  void add_normal_product(int dropped, std::uint64_t offset) {
    for (int tried = 0; tried < kTries; ++tried) {
      const std::uint64_t y = odd_of(precision_);
      const std::uint64_t x = cofactor(y, dropped, offset) | two_to(dropped) % two_to(precision_);
      const __uint128_t kept = __uint128_t{x} * y >> dropped;
      if (kept >> (precision_ - 1) != 1 || !decides(offset, kept)) continue;
      return add_both_ways(value(x, 1 - precision_), value(y, 1 - precision_));
    }
  }

  // Once of a subnormal factor, and once of factors that FTZ is less likely to touch.
  void add_subnormal_product(std::uint64_t offset) {
    for (int tried = 0; tried < kTries; ++tried) {
      const std::uint64_t y = odd_of(2 + static_cast<int>(random_.below(precision_ - 2)));
      const std::uint64_t x = cofactor(y, precision_, offset);
      if (offset != 0 && std::has_single_bit(x)) continue;
      if (!decides(offset, __uint128_t{x} * y >> precision_)) continue;
      add_signed(value(x, -precision_), value(y, tiny_));
      return add_signed(value(y, tiny_ + precision_), value(x, -2 * precision_));
    }
  }

  // x * 2^shift = y * midpoint +- 1, and no quotient by y comes nearer. A midpoint of fewer bits
  // than the precision and one is a subnormal's.
  void add_near_midpoint(int divisor_width, int midpoint_width, bool is_above,
                         bool stands_alone = true) {
    for (int tried = 0; tried < kTries; ++tried) {
      const std::uint64_t y = odd_of(divisor_width);
      const int shift = midpoint_width - static_cast<int>(random_.below(2));
      const std::uint64_t low = (is_above ? -inverse_of_odd(y) : inverse_of_odd(y)) % two_to(shift);
      const std::uint64_t midpoint = low | two_to(shift) % two_to(midpoint_width);
      const auto x = static_cast<std::uint64_t>((__uint128_t{y} * midpoint + 1) >> shift);
      const bool fits = midpoint >= two_to(midpoint_width - 1) && x < two_to(precision_);
      if (!fits || (midpoint / 2 % 2 == 0) != is_above) continue;
      const int exponent = midpoint_width > precision_ ? 0 : tiny_ - 1 + shift;
      return add_signed(value(x, exponent), value(y, 0), stands_alone);
    }
  }

  FloatFormat format_;
  int precision_ = format_.fraction_bits + 1;
  int tiny_ = format_.tiny_exponent();
  Random random_{kCorpusSeed};
  PairCases cases_;
};

}  // namespace

PairCases hard_comparisons(FloatFormat format) {
  PairCases cases;
  for (const auto [x, y] : key_neighbours(format)) {
    cases.add({x, y});
    cases.add({y, x});
  }
  return cases;
}

PairCases hard_sums(FloatFormat format) { return PairMaker(format).sums(); }
PairCases hard_products(FloatFormat format) { return PairMaker(format).products(); }
PairCases hard_quotients(FloatFormat format) { return PairMaker(format).quotients(); }

PairCases every_hard_pair(FloatFormat format) {
  PairCases cases;
  for (const PairRule rule : {hard_comparisons, hard_sums, hard_products, hard_quotients}) {
    cases.add(rule(format));
  }
  return cases;
}

}  // namespace ulpgate
