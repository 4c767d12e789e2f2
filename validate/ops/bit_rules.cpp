#include "validate/ops/bit_rules.h"

#include "validate/numbers/integer_format.h"

namespace ulpgate {
namespace {

// In both signs, if the type holds the value exactly.
void add_if_exact(Dtype dtype, Unpacked value, bool stands_alone, ValueCases& cases) {
  const int lowest = value.exponent + std::countr_zero(value.significand);
  if (is_float(dtype)) {
    const FloatFormat format = format_of(dtype);
    const int ulp = std::max(value.leading(), format.min_exponent()) - format.fraction_bits;
    if (lowest < ulp || value.leading() > format.max_exponent()) return;
    cases.add(format.round(value), stands_alone);
    cases.add(format.round(value) | format.sign_bit(), stands_alone);
  } else if (value.exponent >= 0 && value.leading() <= 63) {
    const std::uint64_t whole = value.significand << value.exponent;
    if (!limits_of(dtype).hold(whole)) return;
    cases.add(whole, stands_alone);
    if (!is_unsigned(dtype)) cases.add(-whole, stands_alone);
  }
}

// The first value of each binade whose rounding differs from its neighbours': those that drop
// another number of bits, and the last, which may overflow.
std::vector<std::uint64_t> binades_to_round_in(Dtype from, FloatFormat to) {
  std::vector<std::uint64_t> firsts;
  if (is_float(from)) {
    firsts = {to.from_double(1), 0, to.largest() & ~std::uint64_t{1}};
    for (int bit = 1; bit <= to.fraction_bits; ++bit) firsts.push_back(std::uint64_t{1} << bit);
    return firsts;
  }
  const int top = std::min(static_cast<int>(8 * size_of(from)) - (is_unsigned(from) ? 1 : 2),
                           to.max_exponent());
  for (int exponent = top; exponent > to.fraction_bits; --exponent) {
    firsts.push_back(to.round({false, 1, exponent}));
  }
  return firsts;
}

}  // namespace

void add_arrays(Dtype dtype, const ValueCases& cases, std::vector<Array>& arrays) {
  for (const std::uint64_t value : cases.alone) arrays.push_back(Array::of(dtype, {value}));
  if (cases.all.empty()) return;
  arrays.push_back(
      Array::generate(dtype, cases.long_length(), [&](std::size_t i) { return cases.at(i); }));
}

std::vector<OperandPair> key_neighbours(FloatFormat format) {
  std::vector<OperandPair> pairs;
  const std::uint64_t sign = format.sign_bit();
  for (const std::uint64_t base :
       {std::uint64_t{0}, format.from_double(4.0 / 3), format.infinity()}) {
    for (std::uint64_t bit = 1; bit < sign; bit *= 2) {
      const std::uint64_t above = base & ~(2 * bit - 1);
      for (const std::uint64_t side : {std::uint64_t{0}, sign}) {
        pairs.push_back({side | (base & ~bit), side | base | bit});
        pairs.push_back({side | above | (bit - 1), side | above | bit});
      }
    }
    pairs.push_back({base, base | sign});
  }
  return pairs;
}

ValueCases key_values(FloatFormat format) {
  std::vector<std::uint64_t> values;
  for (const auto [x, y] : key_neighbours(format)) values.insert(values.end(), {x, y});
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return {values, values};
}

ValueCases powers_and_lone_bits(FloatFormat format, int limit) {
  ValueCases cases;
  for (int exponent = -1; exponent <= std::min(65, format.max_exponent()); ++exponent) {
    const std::uint64_t power = format.round({false, 1, exponent});
    const bool stands_alone = exponent == -1 || exponent == limit - 1;
    for (std::uint64_t bit = 1; bit < format.smallest_normal(); bit *= 2) {
      for (const std::uint64_t value : {power + bit, power + format.smallest_normal() - bit}) {
        cases.add(value, stands_alone);
        cases.add(value | format.sign_bit(), stands_alone);
      }
    }
  }
  return cases;
}

ValueCases sticky_bits(Dtype from, FloatFormat to) {
  ValueCases cases;
  const std::vector<std::uint64_t> firsts = binades_to_round_in(from, to);
  for (const std::uint64_t even : firsts) {
    // Every bit is sticky in the first binade, and in the subnormals that drop the most and least.
    const bool has_every_bit =
        even == firsts.front() || even == 0 || even == to.smallest_normal() / 2;
    for (const bool is_odd : {false, true}) {
      const Unpacked below = to.unpack(is_odd ? even + 1 : even);
      const std::uint64_t tie = 2 * below.significand + 1;
      for (int depth = 1; depth <= std::countl_zero(tie); ++depth) {
        const std::uint64_t beside = is_odd ? (tie << depth) - 1 : (tie << depth) + 1;
        add_if_exact(from, {false, beside, below.exponent - 1 - depth}, has_every_bit || depth == 1,
                     cases);
      }
    }
  }
  return cases;
}

}  // namespace ulpgate
