// The references and judges of the arithmetic, against MPFR.
#include <cmath>

#include "exact.h"
#include "support.h"
#include "validate/operation.h"

namespace ulpgate {
namespace {

// The corpus's long inputs, which hold every hard pair and every kind of random one.
template <class Check>
void for_long_inputs(const std::string& op, Dtype dtype, const Check& check) {
  const Operation& operation = operation_named(op);
  for (const Instance& instance : operation.corpus({.op = op, .types = {dtype}})) {
    if (instance.problem.n < 2000 || instance.problem.n > 5000) continue;
    check(views_of(instance.inputs), *judge_for(instance));
  }
}

Findings judge_one(const std::string& op, Dtype dtype, std::uint64_t x, std::uint64_t y,
                   std::uint64_t claim, Ftz ftz) {
  const Instance instance{{.op = op, .types = {dtype}, .n = 1},
                          {Array::of(dtype, {x}), Array::of(dtype, {y})}};
  return judge_for(instance)->judge(Array::of(dtype, {claim}).view(), ftz);
}

class Arithmetic : public EachFloat {
 protected:
  // "right", "flushed" or "wrong" with FTZ on; only the first may pass with it off.
  [[nodiscard]] std::string standing(const std::string& op, std::uint64_t x, std::uint64_t y,
                                     std::uint64_t claim) const {
    const Findings on = judge_one(op, dtype_, x, y, claim, Ftz::on);
    EXPECT_EQ(judge_one(op, dtype_, x, y, claim, Ftz::off).mismatches,
              on.mismatches + on.flushed.value());
    if (on.mismatches > 0) return "wrong";
    return on.flushed == 1 ? "flushed" : "right";
  }
};
INSTANTIATE_TEST_SUITE_P(Each, Arithmetic, testing::ValuesIn(kFloatTypes), dtype_label);

TEST_P(Arithmetic, RoundsAsMpfrDoes) {
  using Formula = Exact (*)(const Exact&, const Exact&);
  const std::vector<std::pair<std::string, Formula>> operations{
      {"add", [](const Exact& a, const Exact& b) { return a + b; }},
      {"sub", [](const Exact& a, const Exact& b) { return a - b; }},
      {"mul", [](const Exact& a, const Exact& b) { return a * b; }},
      {"div", [](const Exact& a, const Exact& b) { return a / b; }}};
  for (const auto& [op, exact] : operations) {
    std::size_t tried = 0;
    for_long_inputs(op, dtype_,
                    [&, op = op, exact = exact](const Views& operands, const Judge& judge) {
                      const Array reference = judge.reference();
                      for (std::size_t i = 0; i < reference.size(); ++i, ++tried) {
                        const Exact right = exact(Exact::from_bits(format_, operands[0][i]),
                                                  Exact::from_bits(format_, operands[1][i]));
                        ASSERT_TRUE(Exact::from_bits(format_, reference.view()[i])
                                        .is_same_as(right.rounded_to(format_)))
                            << op << " " << operands[0][i] << " " << operands[1][i];
                      }
                    });
    EXPECT_GT(tried, 20'000);
  }
}

TEST_P(Arithmetic, AllowsFtzWhatTheContractDoesAndNoMore) {
  const std::uint64_t minus = format_.sign_bit();
  const std::uint64_t normal = format_.smallest_normal();
  const std::uint64_t one = format_.from_double(1);
  const std::uint64_t half = format_.from_double(0.5);
  // Either operand or both may be read as zero.
  EXPECT_EQ(standing("add", 1, 2, 3), "right");
  for (const std::uint64_t claim : {0, 1, 2}) EXPECT_EQ(standing("add", 1, 2, claim), "flushed");
  EXPECT_EQ(standing("add", 1, 2, minus), "wrong");
  EXPECT_EQ(standing("add", normal, 1, normal), "flushed");
  EXPECT_EQ(standing("mul", 1, format_.infinity(), format_.quiet_nan()), "flushed");
  EXPECT_EQ(standing("div", normal, minus | 1, minus | format_.infinity()), "flushed");
  EXPECT_EQ(standing("div", normal, minus | 1, format_.infinity()), "wrong");
  // A result is tiny by its exact value, even if it rounds to the smallest normal.
  EXPECT_EQ(standing("mul", minus | normal, half, minus), "flushed");
  EXPECT_EQ(standing("mul", minus | normal, half, 0), "wrong");
  EXPECT_EQ(standing("mul", normal, one - 1, normal), "right");
  EXPECT_EQ(standing("mul", normal, one - 1, 0), "flushed");
  EXPECT_EQ(standing("mul", normal, one, 0), "wrong");
  EXPECT_EQ(standing("sub", one, one, minus), "wrong");
  EXPECT_EQ(standing("neg", 1, 1, minus), "flushed");
  EXPECT_EQ(standing("neg", 0, 0, 0), "wrong");
  EXPECT_EQ(standing("add", format_.quiet_nan(), one, format_.all_bits()), "right");
  EXPECT_EQ(standing("add", format_.quiet_nan(), one, format_.infinity()), "wrong");
}

class Logaddexp16 : public Arithmetic {
 protected:
  [[nodiscard]] bool is_within_tolerance(std::uint64_t x, std::uint64_t y,
                                         std::uint64_t claim) const {
    if (format_.ordinal(x) < format_.ordinal(y)) std::swap(x, y);
    const Exact high = Exact::from_bits(format_, x);
    // Any wider gap leaves as little.
    const Exact gap = high - Exact::from_bits(format_, y);
    const Exact exact = high + (gap < 700 ? 0 - gap : -700).through(mpfr_exp).through(mpfr_log1p);
    const long exponent = exact == 0 ? -100 : mpfr_get_exp(exact.get()) - 1 - format_.fraction_bits;
    return format_.is_finite(claim) && abs(Exact::from_bits(format_, claim) - exact) <=
                                           Exact::power_of_two(std::max(exponent, -20L));
  }
};
INSTANTIATE_TEST_SUITE_P(Each, Logaddexp16, testing::Values(Dtype::f16, Dtype::bf16), dtype_label);

TEST_P(Logaddexp16, DrawsTheLineWhereMpfrDoes) {
  std::array<int, 2> verdicts{};
  for_long_inputs("logaddexp", dtype_, [&](const Views& operands, const Judge& judge) {
    const Array reference = judge.reference();
    for (std::size_t i = 0; i < reference.size(); i += 5) {
      const std::uint64_t x = operands[0][i];
      const std::uint64_t y = operands[1][i];
      if (!format_.is_finite(x) || !format_.is_finite(y)) continue;
      ASSERT_TRUE(is_within_tolerance(x, y, reference.view()[i])) << x << " " << y;
      const std::uint64_t claim = (reference.view()[i] + random_.below(5) - 2) & format_.all_bits();
      const bool right = is_within_tolerance(x, y, claim);
      ASSERT_EQ(standing("logaddexp", x, y, claim), right ? "right" : "wrong")
          << x << " " << y << " " << claim;
      ++verdicts.at(right ? 1 : 0);
    }
  });
  EXPECT_GT(std::min(verdicts[0], verdicts[1]), 500);
}

TEST_P(Logaddexp16, WantsTheLimitsExactly) {
  const std::uint64_t inf = format_.infinity();
  const std::uint64_t minus_inf = inf | format_.sign_bit();
  const std::uint64_t nan = format_.quiet_nan();
  const std::uint64_t one = format_.from_double(1);
  for (const auto& [x, y, right, wrong] :
       std::vector<std::array<std::uint64_t, 4>>{{inf, inf, inf, nan},
                                                 {inf, minus_inf, inf, nan},
                                                 {minus_inf, minus_inf, minus_inf, nan},
                                                 {inf, one, inf, inf - 1},
                                                 {minus_inf, one, one, one + 1},
                                                 {nan, inf, nan, inf},
                                                 {nan, one, nan | 1, one},
                                                 {inf - 1, inf - 1, inf - 1, inf}}) {
    for (const auto& [a, b] : {std::pair{x, y}, {y, x}}) {
      EXPECT_EQ(standing("logaddexp", a, b, right), "right");
      EXPECT_EQ(standing("logaddexp", a, b, wrong), "wrong");
    }
  }
  EXPECT_EQ(standing("logaddexp", minus_inf, 1, 0), "flushed");
}

}  // namespace
}  // namespace ulpgate
