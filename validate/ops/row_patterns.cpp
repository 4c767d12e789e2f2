#include "validate/ops/row_patterns.h"

#include <cmath>

#include "validate/edges.h"

namespace ulpgate {

struct RowPlace {
  FloatFormat format;
  std::size_t cols;
  // Random bits that are the same in the whole array, and in the whole row.
  std::uint64_t of_array;
  std::uint64_t of_row = 0;
  std::size_t col = 0;

  [[nodiscard]] std::uint64_t of(double value) const { return format.from_double(value); }
  [[nodiscard]] std::uint64_t negated(std::uint64_t bits) const { return bits ^ format.sign_bit(); }
  [[nodiscard]] double largest() const { return format.to_double(format.largest()); }
  [[nodiscard]] double length() const { return static_cast<double>(cols); }
  [[nodiscard]] double progress() const { return static_cast<double>(col) / length(); }
  // Between 1 and 2, and the row's own.
  [[nodiscard]] double level() const { return 1 + static_cast<double>(of_row >> 11) * 0x1p-53; }
  [[nodiscard]] double sign() const { return (of_row & 1024) == 0 ? 1 : -1; }

  // One column of the row: often the first or the last, which loops treat apart.
  [[nodiscard]] std::size_t chosen() const {
    if (of_row % 4 < 2) return of_row % 4 == 0 ? 0 : cols - 1;
    return static_cast<std::size_t>(__uint128_t{of_row} * cols >> 64);
  }
  [[nodiscard]] std::uint64_t only_once(std::uint64_t bits, Random& random) const {
    return col == chosen() ? bits : of(random.normal());
  }
  // As a causal mask leaves a row, or padding on the left.
  [[nodiscard]] bool is_masked() const { return sign() > 0 ? col > chosen() : col < chosen(); }
};

namespace {
namespace patterns {

// Half of the compute type's digits.
int half_of_the_digits(FloatFormat format) { return format.width() == 8 ? 26 : 12; }

std::uint64_t logits(const RowPlace& at, Random& random) {
  return at.of((at.col == at.chosen() ? 14 * at.level() : 2.5 * random.normal()) - 60 * at.level());
}

// A running sum that starts from the one great weight loses each of the others.
std::uint64_t spike(const RowPlace& at, Random& random) {
  const double height = at.format.width() == 8 ? 37 : 17;
  return at.of(at.level() + (at.col == 0 ? height : random.normal() / 64));
}

// The same for a sum, and what it has lost is all that remains.
std::uint64_t swamped(const RowPlace& at, Random& /*random*/) {
  constexpr int kGreat = 14;
  if (at.col == 0 || at.col + 1 == at.cols) return at.of(std::ldexp(at.col == 0 ? 1 : -1, kGreat));
  return at.of(std::ldexp(at.level(), kGreat - 2 * half_of_the_digits(at.format) - 1));
}

std::uint64_t masked(const RowPlace& at, Random& random) {
  const bool is_all_masked = at.of_row % 16 == 3;
  return is_all_masked || at.is_masked() ? at.negated(at.format.infinity())
                                         : at.of(3 * random.normal());
}

// As far from 0 as leaves the spread some digits.
std::uint64_t offset(const RowPlace& at, Random& random) {
  const int exponent = std::min(half_of_the_digits(at.format) + 1, at.format.fraction_bits - 1);
  return at.of(at.sign() * std::ldexp(at.level(), exponent) + random.normal());
}

// The same channels in every row, and their squares overflow f16.
std::uint64_t outliers(const RowPlace& at, Random& random) {
  const bool is_outlier =
      at.col == at.of_array % at.cols || scramble(at.of_array + at.col) % 512 == 0;
  return at.of(at.level() * (is_outlier ? 1500 + 200 * random.normal() : random.normal()));
}

// The second half takes back the first, but for one element.
std::uint64_t cancelling(const RowPlace& at, Random& /*random*/) {
  const std::size_t mirrored = at.cols - 1 - at.col;
  if (at.col == at.chosen() || at.col == mirrored) return at.of(at.level());
  Random of_the_pair(at.of_row + std::min(at.col, mirrored));
  return at.of((at.col < mirrored ? 100 : -100) * of_the_pair.normal());
}

// Their sum must be exact. It stays small, so that even in bf16 each element shows.
std::uint64_t whole(const RowPlace& at, Random& /*random*/) {
  const auto size = static_cast<double>(1 + scramble(at.of_row + at.col / 2) % 7);
  return at.of((at.col % 2 == 0 ? size : -size) + (at.col == at.chosen() ? 8 : 0));
}

// Just short of what would excuse an overflow of the squares.
std::uint64_t greatest_squares(const RowPlace& at, Random& random) {
  const double limit = at.format.width() == 8 ? 0x1p511 : 0x1p63;
  const double size = std::min(limit / std::sqrt(at.length()), at.largest() / 2) * at.level();
  return at.of((random.below(2) == 0 ? 0.99 : -0.5) * size);
}

std::uint64_t any_exponent(const RowPlace& at, Random& random) {
  return random.below(at.format.largest() + 1) | (random.bits() & at.format.sign_bit());
}

std::uint64_t any_nan(const RowPlace& at, Random& random) {
  return (at.format.infinity() + 1 + random.below(at.format.smallest_normal() - 1)) |
         (random.bits() & at.format.sign_bit());
}

std::uint64_t one_nan(const RowPlace& at, Random& random) {
  return at.only_once(any_nan(at, random), random);
}

std::uint64_t ties(const RowPlace& at, Random& random) {
  return at.of(std::round(4 * random.normal()) * at.level());
}

std::uint64_t normal(const RowPlace& at, Random& random) {
  return at.of(at.level() * random.normal());
}

std::uint64_t equal(const RowPlace& at, Random& /*random*/) { return at.of(at.level() / 10); }

// An online softmax meets a new maximum at every step.
std::uint64_t ascending(const RowPlace& at, Random& /*random*/) {
  return at.of(at.level() * at.progress());
}

std::uint64_t descending(const RowPlace& at, Random& /*random*/) {
  return at.of(-400 * at.level() * at.progress());
}

// For a maximum that starts at 0, or at the -1e4 that some masks use.
std::uint64_t far_below(const RowPlace& at, Random& random) {
  return at.of(3 * random.normal() - 3e4 * at.level());
}

std::uint64_t all_masked(const RowPlace& at, Random& /*random*/) {
  return at.negated(at.format.infinity());
}

std::uint64_t one_unmasked(const RowPlace& at, Random& random) {
  return at.col == at.chosen() ? at.of(random.normal()) : at.negated(at.format.infinity());
}

std::uint64_t masked_by_lowest(const RowPlace& at, Random& random) {
  return at.is_masked() || at.of_row % 4 == 3 ? at.negated(at.format.largest())
                                              : at.of(random.normal());
}

std::uint64_t one_infinity(const RowPlace& at, Random& random) {
  return at.only_once(at.format.infinity(), random);
}

std::uint64_t one_minus_infinity(const RowPlace& at, Random& random) {
  return at.only_once(at.negated(at.format.infinity()), random);
}

// A constant so large that a logarithm added to it is lost, and its variance is all rounding.
std::uint64_t equal_and_large(const RowPlace& at, Random& /*random*/) {
  return at.of(at.sign() * at.level() * std::min(1e8, at.largest() / 4));
}

std::uint64_t huge(const RowPlace& at, Random& random) {
  return at.negated(at.format.largest() - random.below(4)) ^ (random.bits() & at.format.sign_bit());
}

// Beside these, eps is most of a norm's divisor.
std::uint64_t faint(const RowPlace& at, Random& random) { return at.of(random.normal() / 1000); }

std::uint64_t subnormal(const RowPlace& at, Random& random) {
  return random.bits() & (at.format.sign_bit() | (2 * at.format.smallest_normal() - 1));
}

std::uint64_t zeros(const RowPlace& at, Random& random) {
  return (random.bits() & at.format.sign_bit()) | std::uint64_t{random.below(at.cols) == 0};
}

std::uint64_t nonfinite(const RowPlace& at, Random& random) {
  return random.below(2) == 0 ? any_nan(at, random)
                              : at.format.infinity() | (random.bits() & at.format.sign_bit());
}

std::uint64_t ulps_apart(const RowPlace& at, Random& random) {
  return at.of(at.sign()) + random.below(std::min<std::size_t>(at.cols, 256));
}

// A running mean rounds to the new value, and Welford's update then finds no variance.
std::uint64_t one_ulp_up(const RowPlace& at, Random& /*random*/) {
  const double large = std::ldexp(at.level(), at.format.fraction_bits + 8);
  return (at.of(at.sign() * std::min(large, at.largest() / 4)) | 1) +
         std::uint64_t{2 * at.col >= at.cols};
}

// The extremes all fall to one lane, or to one thread of a block.
std::uint64_t periodic(const RowPlace& at, Random& random) {
  return at.of(random.normal() * (at.col % (std::size_t{8} << at.of_row % 6) == 5 ? 9 : 0.01));
}

constexpr auto kRowPatterns = std::to_array<RowPattern>({
    {"spike", spike},
    {"swamped", swamped},
    {"masked", masked},
    {"offset", offset},
    {"whole", whole},
    {"nan", one_nan},
    {"logits", logits},
    {"outliers", outliers},
    {"cancelling", cancelling},
    {"ties", ties},
    {"normal", normal},
    {"equal", equal},
    {"ascending", ascending},
    {"descending", descending},
    {"far_below", far_below},
    {"all_masked", all_masked},
    {"one_unmasked", one_unmasked},
    {"masked_by_lowest", masked_by_lowest},
    {"infinity", one_infinity},
    {"minus_infinity", one_minus_infinity},
    {"equal_and_large", equal_and_large},
    {"greatest_squares", greatest_squares},
    {"huge", huge},
    {"any_exponent", any_exponent},
    {"faint", faint},
    {"subnormal", subnormal},
    {"zeros", zeros},
    {"nonfinite", nonfinite},
    {"ulps_apart", ulps_apart},
    {"one_ulp_up", one_ulp_up},
    {"periodic", periodic},
});

}  // namespace patterns

using patterns::kRowPatterns;

}  // namespace

std::span<const RowPattern> row_patterns() { return kRowPatterns; }

const RowPattern& row_pattern(std::string_view name) {
  return kRowPatterns.at(static_cast<std::size_t>(
      std::ranges::find(kRowPatterns, name, &RowPattern::name) - kRowPatterns.begin()));
}

Array rows_of_patterns(std::span<const RowPattern> patterns, std::size_t first, Dtype dtype,
                       Rows rows, std::uint64_t seed) {
  Array array = Array::zeros(dtype, rows.count * rows.cols);
  for_each_block(array.size(), [&](std::size_t begin, std::size_t end) {
    Random random(scramble(seed) + begin);
    RowPlace at{format_of(dtype), rows.cols, scramble(seed + 1)};
    for (std::size_t row = begin / rows.cols; row * rows.cols < end; ++row) {
      const std::size_t start = row * rows.cols;
      const RowPattern& pattern = patterns[(first + row) % patterns.size()];
      at.of_row = scramble(at.of_array + first + row);
      array.fill(std::max(begin, start), std::min(end, start + rows.cols), [&](std::size_t i) {
        at.col = i - start;
        return pattern.element(at, random);
      });
    }
  });
  return array;
}

}  // namespace ulpgate
