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

// NOLINTBEGIN(readability-named-parameter)
constexpr auto kRowPatterns = std::to_array<RowPattern>({
    {"spike", spike},
    {"masked", masked},
    {"offset", offset},
    {"whole", whole},
    {"nan", [](const RowPlace& at, Random& r) { return at.only_once(any_nan(at, r), r); }},
    {"swamped", swamped},
    {"logits", logits},
    {"outliers", outliers},
    {"cancelling", cancelling},
    {"ties", [](const RowPlace& at, Random& r) { return at.of(std::round(4 * r.normal()) * at.level()); }},
    {"normal", [](const RowPlace& at, Random& r) { return at.of(at.level() * r.normal()); }},
    {"equal", [](const RowPlace& at, Random&) { return at.of(at.level() / 10); }},
    // An online softmax meets a new maximum at every step.
    {"ascending", [](const RowPlace& at, Random&) { return at.of(at.level() * at.progress()); }},
    {"descending", [](const RowPlace& at, Random&) { return at.of(-400 * at.level() * at.progress()); }},
    // For a maximum that starts at 0, or at the -1e4 that some masks use.
    {"far_below", [](const RowPlace& at, Random& r) { return at.of(3 * r.normal() - 3e4 * at.level()); }},
    {"all_masked", [](const RowPlace& at, Random&) { return at.negated(at.format.infinity()); }},
    {"one_unmasked", [](const RowPlace& at, Random& r) { return at.col == at.chosen() ? at.of(r.normal()) : at.negated(at.format.infinity()); }},
    {"masked_by_lowest", [](const RowPlace& at, Random& r) { return at.is_masked() || at.of_row % 4 == 3 ? at.negated(at.format.largest()) : at.of(r.normal()); }},
    {"infinity", [](const RowPlace& at, Random& r) { return at.only_once(at.format.infinity(), r); }},
    {"minus_infinity", [](const RowPlace& at, Random& r) { return at.only_once(at.negated(at.format.infinity()), r); }},
    // A constant so large that a logarithm added to it is lost, and its variance is all rounding.
    {"equal_and_large", [](const RowPlace& at, Random&) { return at.of(at.sign() * at.level() * std::min(1e8, at.largest() / 4)); }},
    {"greatest_squares", greatest_squares},
    {"huge", [](const RowPlace& at, Random& r) { return at.negated(at.format.largest() - r.below(4)) ^ (r.bits() & at.format.sign_bit()); }},
    {"any_exponent", any_exponent},
    // Beside these, eps is most of a norm's divisor.
    {"faint", [](const RowPlace& at, Random& r) { return at.of(r.normal() / 1000); }},
    {"subnormal", [](const RowPlace& at, Random& r) { return r.bits() & (at.format.sign_bit() | (2 * at.format.smallest_normal() - 1)); }},
    {"zeros", [](const RowPlace& at, Random& r) { return (r.bits() & at.format.sign_bit()) | std::uint64_t{r.below(at.cols) == 0}; }},
    {"nonfinite", [](const RowPlace& at, Random& r) { return r.below(2) == 0 ? any_nan(at, r) : at.format.infinity() | (r.bits() & at.format.sign_bit()); }},
    {"ulps_apart", [](const RowPlace& at, Random& r) { return at.of(at.sign()) + r.below(std::min<std::size_t>(at.cols, 256)); }},
    // The extremes all fall to one lane, or to one thread of a block.
    {"periodic", [](const RowPlace& at, Random& r) { return at.of(r.normal() * (at.col % (std::size_t{8} << at.of_row % 6) == 5 ? 9 : 0.01)); }},
});
// NOLINTEND(readability-named-parameter)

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
