// Each rule of docs/edge-corpus.md, as a property of the corpus itself.
#include <cmath>
#include <map>
#include <set>

#include "support.h"
#include "validate/numbers/integer_format.h"
#include "validate/numbers/rank.h"
#include "validate/numbers/soft_arithmetic.h"

namespace ulpgate::corpus_rules {
namespace {

enum class Place : std::uint8_t { tail, body };
constexpr std::array kPlaces{Place::tail, Place::body};

// Calls `use(x, y)` for the elements that stand alone, or for those that any vector loop's body
// meets. With one operand, both are that. The longest inputs hold random picks, and do not count.
template <class Use>
void for_each_element(const std::vector<Instance>& corpus, Place place, const Use& use) {
  for (const Instance& instance : corpus) {
    const std::size_t n = instance.problem.n;
    const std::size_t count =
        place == Place::body ? n / 256 * 256 : static_cast<std::size_t>(n == 1);
    if (n > 20'000) continue;
    const ArrayView x = instance.inputs.front().view().parts();
    const ArrayView y = instance.inputs.back().view().parts();
    const std::size_t stride = parts_in(instance.inputs.front().dtype);
    for (std::size_t i = 0; i < count; ++i) use(x[i * stride], y[i * stride]);
  }
}

std::vector<Instance> corpus_of(const std::string& op, Types types) {
  return operation_named(op).corpus({.op = op, .types = types});
}

std::uint64_t ones(int count) { return (std::uint64_t{1} << count) - 1; }

// Gathers the bits that set two values apart alone, and against all the lower bits, in each sign.
struct KeyBits {
  FloatFormat format;
  std::array<std::uint64_t, 4> found{};

  void see(std::uint64_t x, std::uint64_t y) {
    if (x == y || format.is_negative(x ^ y) || format.is_nan(x) || format.is_nan(y)) return;
    const std::size_t side = format.is_negative(x) ? 2 : 0;
    if (std::has_single_bit(x ^ y)) found.at(side) |= x ^ y;
    if (x + 1 == y || y + 1 == x) found.at(side + 1) |= std::bit_floor(x ^ y);
  }
  [[nodiscard]] bool are_all_there() const {
    return std::ranges::count(found, format.magnitude_bits()) == 4;
  }
};

// Gathers how far below the rounding bit a lone bit has taken an exact result the other way than
// the tie would go: bit d of `up` or `down` is for 2^-d of half an ulp.
struct StickyDepths {
  std::uint64_t up = 0;
  std::uint64_t down = 0;
  bool has_tie = false;

  // Of the value `significand` * 2^`exponent`.
  void see(FloatFormat format, __uint128_t significand, int exponent, bool wants_subnormal) {
    const auto high = static_cast<std::uint64_t>(significand >> 64);
    const int width = high != 0 ? 128 - std::countl_zero(high)
                                : 64 - std::countl_zero(static_cast<std::uint64_t>(significand));
    const int leading = exponent + width - 1;
    if (leading > format.max_exponent() || (leading < format.min_exponent()) != wants_subnormal)
      return;
    const int dropped = std::max(leading, format.min_exponent()) - format.fraction_bits - exponent;
    if (dropped < 1 || dropped > 64) return;
    const std::uint64_t half = std::uint64_t{1} << (dropped - 1);
    const std::uint64_t rest = static_cast<std::uint64_t>(significand) & (half | (half - 1));
    const bool is_odd = (significand >> dropped) % 2 == 1;
    has_tie |= rest == half;
    const std::uint64_t offset = is_odd ? half - rest : rest - half;
    if (!std::has_single_bit(offset) || offset >= half) return;
    (is_odd ? down : up) |= half >> std::countr_zero(offset);
  }
  [[nodiscard]] bool reach(int depth) const {
    return has_tie && (~(up & down) & ones(depth) << 1) == 0;
  }
};

class CorpusRules : public EachFloat {
 protected:
  static constexpr int kExact = 9;

  // Whether x / y is subnormal, and by how many last places x differs from y times a midpoint:
  // -1, 0 or 1, or else kExact for an exact quotient. Nothing for any other.
  [[nodiscard]] std::optional<std::pair<bool, int>> quotient_kind(std::uint64_t x,
                                                                  std::uint64_t y) const {
    const std::uint64_t quotient = format_.magnitude(soft::divide(format_, x, y).bits);
    if (quotient == 0 || !format_.is_finite(quotient)) return std::nullopt;
    const Unpacked a = format_.unpack(x);
    const Unpacked b = format_.unpack(y);
    const Unpacked q = format_.unpack(quotient);
    const int shift = a.exponent - b.exponent - q.exponent + 1;
    // A power of two is no hard divisor.
    if (std::has_single_bit(b.significand) || a.leading() - a.exponent + shift > 120)
      return std::nullopt;
    const int zeros = std::countr_zero(b.significand);
    const int places = shift - zeros;
    if (places < 0 && std::countr_zero(a.significand) < -places) return std::nullopt;
    const __int128_t divisor = b.significand >> zeros;
    const __int128_t dividend =
        places < 0 ? a.significand >> -places : __int128_t{a.significand} << places;
    const __int128_t rest = dividend - 2 * divisor * q.significand;
    const bool is_subnormal = format_.is_subnormal(quotient);
    if (rest == 0) return {{is_subnormal, kExact}};
    const __int128_t beyond = rest < 0 ? rest + divisor : rest - divisor;
    if (beyond == 0 || (zeros == 0 && (beyond == 1 || beyond == -1))) {
      return {{is_subnormal, static_cast<int>(beyond)}};
    }
    return std::nullopt;
  }

  int precision_ = format_.fraction_bits + 1;
};
INSTANTIATE_TEST_SUITE_P(Each, CorpusRules, testing::ValuesIn(kFloatTypes), dtype_label);

TEST_P(CorpusRules, EveryKeyBitDecidesAComparison) {
  const std::vector<Instance> corpus = corpus_of("lt", {dtype_});
  for (const Place place : kPlaces) {
    std::array orders{KeyBits{format_}, KeyBits{format_}};
    for_each_element(corpus, place, [&](auto x, auto y) { orders.at(x < y ? 0 : 1).see(x, y); });
    EXPECT_TRUE(orders[0].are_all_there() && orders[1].are_all_there());
  }
}

TEST_P(CorpusRules, EveryKeyBitDecidesASort) {
  KeyBits in_pairs{format_};
  KeyBits in_long_arrays{format_};
  for (const Instance& instance : corpus_of("sort", {dtype_})) {
    const ArrayView x = instance.inputs[0].view();
    if (x.size() == 2) in_pairs.see(x[0], x[1]);
    if (x.size() != 32'769) continue;
    std::set<std::uint64_t> values;
    for (std::size_t i = 0; i < x.size(); ++i) values.insert(x[i]);
    for (const std::uint64_t value : values) {
      if (values.contains(value + 1)) in_long_arrays.see(value, value + 1);
      for (std::uint64_t bit = 1; bit < format_.sign_bit(); bit *= 2) {
        if (format_.magnitude(value) == bit && values.contains(value ^ bit))
          in_long_arrays.see(value, value ^ bit);
      }
    }
  }
  EXPECT_TRUE(in_pairs.are_all_there());
  EXPECT_TRUE(in_long_arrays.are_all_there());
}

TEST_P(CorpusRules, EveryKeyBitMakesALaterElementWin) {
  for (const Direction direction : {Direction::asc, Direction::desc}) {
    const auto rank = [&](std::uint64_t bits) {
      return rank_of(format_, bits, {Order::total, direction});
    };
    std::array places{KeyBits{format_}, KeyBits{format_}};
    for (const Instance& instance :
         corpus_of(direction == Direction::asc ? "argmax" : "argmin", {dtype_})) {
      const ArrayView x = instance.inputs[0].view();
      if (x.size() != 2 && x.size() != kLongestDense) continue;
      std::size_t best = 0;
      for (std::size_t i = 0; i < x.size(); ++i) best = rank(x[i]) > rank(x[best]) ? i : best;
      places.at(x.size() == 2 ? 0 : 1).see(x[0], x[best]);
    }
    EXPECT_TRUE(places[0].are_all_there() && places[1].are_all_there());
  }
}

TEST_P(CorpusRules, EveryBitOfAFractionIsAloneInANanAndBesideAWholeNumber) {
  const std::vector<Instance> corpus = corpus_of("cast", {dtype_, Dtype::u8});
  for (const Place place : kPlaces) {
    std::set<std::uint64_t> values;
    for_each_element(corpus, place, [&](auto x, auto) { values.insert(x); });
    for (std::uint64_t bit = 1; bit < format_.smallest_normal(); bit *= 2) {
      for (const std::uint64_t value :
           {format_.infinity() + bit, format_.from_double(1) - bit, format_.from_double(128) + bit,
            format_.from_double(256) - bit}) {
        EXPECT_TRUE(values.contains(value) && values.contains(value | format_.sign_bit())) << value;
      }
    }
  }
}

TEST_P(CorpusRules, EveryStickyBitDecidesASumAndADifference) {
  const std::vector<Instance> corpus = corpus_of("add", {dtype_});
  for (const Place place : kPlaces) {
    std::array<StickyDepths, 4> by_order_and_signs;
    for_each_element(corpus, place, [&](std::uint64_t x, std::uint64_t y) {
      if (!format_.is_finite(x) || !format_.is_finite(y)) return;
      const bool is_swapped = format_.magnitude(x) < format_.magnitude(y);
      const Unpacked a = format_.unpack(is_swapped ? y : x);
      const Unpacked b = format_.unpack(is_swapped ? x : y);
      if (a.exponent - b.exponent > 64) return;
      const __uint128_t large = __uint128_t{a.significand} << (a.exponent - b.exponent);
      const bool adds = a.negative == b.negative;
      by_order_and_signs.at((is_swapped ? 2 : 0) + (adds ? 1 : 0))
          .see(format_, adds ? large + b.significand : large - b.significand, b.exponent, false);
    });
    for (const StickyDepths& depths : by_order_and_signs) EXPECT_TRUE(depths.reach(precision_ - 1));
  }
}

TEST_P(CorpusRules, EveryStickyBitDecidesANormalAndASubnormalProduct) {
  const std::vector<Instance> corpus = corpus_of("mul", {dtype_});
  for (const Place place : kPlaces) {
    for (const bool is_subnormal : {false, true}) {
      StickyDepths depths;
      for_each_element(corpus, place, [&](std::uint64_t x, std::uint64_t y) {
        if (!format_.is_finite(x) || !format_.is_finite(y)) return;
        const Unpacked a = format_.unpack(x);
        const Unpacked b = format_.unpack(y);
        if (std::has_single_bit(a.significand) || std::has_single_bit(b.significand)) return;
        const int zeros = std::countr_zero(a.significand | format_.smallest_normal());
        depths.see(format_, __uint128_t{a.significand >> zeros} * b.significand,
                   a.exponent + zeros + b.exponent, is_subnormal);
      });
      EXPECT_TRUE(depths.reach(precision_ - 1))
          << std::hex << depths.up << " " << depths.down << " " << is_subnormal;
    }
  }
}

TEST_P(CorpusRules, QuotientsAreExactOrTieOrComeNearestToAMidpoint) {
  const std::vector<Instance> corpus = corpus_of("div", {dtype_});
  for (const Place place : kPlaces) {
    std::map<std::pair<bool, int>, int> counts;
    StickyDepths scaled;
    for_each_element(corpus, place, [&](std::uint64_t x, std::uint64_t y) {
      if (!format_.is_finite(x) || !format_.is_finite(y) || format_.magnitude(y) == 0) return;
      if (const auto kind = quotient_kind(x, y)) ++counts[*kind];
      const Unpacked a = format_.unpack(x);
      const Unpacked b = format_.unpack(y);
      if (std::has_single_bit(b.significand))
        scaled.see(format_, a.significand, a.exponent - b.leading(), true);
    });
    for (const std::pair<bool, int>& kind :
         {std::pair{false, kExact}, {false, 1}, {false, -1}, {true, 0}, {true, 1}, {true, -1}}) {
      EXPECT_GE(counts[kind], precision_ / 2) << kind.first << " " << kind.second;
    }
    // One bit of the dividend is the odd one that is kept, and one is the half.
    EXPECT_TRUE(scaled.reach(precision_ - 2));
  }
}

TEST(ConvertRules, EveryStickyBitDecidesARounding) {
  for (const Types types : operation_named("convert").types) {
    const Dtype from = part_of(types.dtype);
    if (size_of(from) <= 2 || size_of(*types.to) > size_of(from)) continue;
    const FloatFormat to = format_of(*types.to);
    const int digits = static_cast<int>(8 * size_of(from)) - (is_unsigned(from) ? 0 : 1);
    const int width = is_float(from) ? format_of(from).fraction_bits + 1
                                     : std::min(digits, to.max_exponent() + 1);
    const std::vector<Instance> corpus = corpus_of("convert", types);
    for (const Place place : kPlaces) {
      for (const bool is_subnormal : {false, true}) {
        std::array<StickyDepths, 2> by_sign;
        for_each_element(corpus, place, [&](std::uint64_t x, auto) {
          if (is_float(from)) {
            const Unpacked value = format_of(from).unpack(x);
            return by_sign.at(value.negative ? 1 : 0)
                .see(to, value.significand, value.exponent, is_subnormal);
          }
          const __int128_t value = integer_value(limits_of(from), x);
          by_sign.at(value < 0 ? 1 : 0).see(to, value < 0 ? -value : value, 0, is_subnormal);
        });
        if (is_subnormal && !is_float(from)) continue;
        for (const StickyDepths& depths : std::span(by_sign).first(is_unsigned(from) ? 1 : 2)) {
          EXPECT_TRUE(depths.reach(width - to.fraction_bits - 2))
              << name_of(from) << " " << name_of(types.to) << " " << is_subnormal;
        }
      }
    }
  }
}

TEST_P(CorpusRules, ARunOfTiesIsLongerThanA16BitCounter) {
  for (const char* op : {"sort", "argmax"}) {
    EXPECT_TRUE(std::ranges::any_of(corpus_of(op, {dtype_}), [](const Instance& each) {
      const ArrayView x = each.inputs[0].view();
      return x.size() > 1 << 16 && run_in(x, 1, Order::total) > 1 << 16 &&
             run_in(x, 1, Order::numeric) > run_in(x, 1, Order::total);
    }));
  }
}

}  // namespace
}  // namespace ulpgate::corpus_rules
