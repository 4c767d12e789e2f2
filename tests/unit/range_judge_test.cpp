// The judge of `range`, against the contract's formula in MPFR.
#include "validate/ops/range_judge.h"

#include <cmath>

#include "exact.h"
#include "support.h"
#include "validate/operation.h"
#include "validate/ops/range_bound.h"

namespace ulpgate {
namespace {

class RangeJudge : public EachFloat {
 protected:
  [[nodiscard]] bool within_bound(Progression p, std::size_t index, std::uint64_t bits,
                                  Ftz ftz) const {
    const bool wide = dtype_ == Dtype::f64;
    const Exact i = static_cast<double>(index);
    const Exact v = p.start + i * p.step;
    const Exact e =
        Exact::power_of_two(wide ? -53 : -24) * (2 * abs(Exact(p.start)) + 4 * abs(i * p.step)) +
        (i + 2) * Exact::power_of_two(wide ? -1074 : -149) +
        (ftz == Ftz::on ? 2 : 0) * Exact::power_of_two(wide ? -1022 : -126);
    const Exact output = Exact::from_bits(format_, bits);
    return (v - e).rounded_to(format_) <= output && output <= (v + e).rounded_to(format_);
  }

  [[nodiscard]] bool allowed(Progression p, std::size_t i, std::uint64_t bits, Ftz ftz) const {
    const double smallest = dtype_ == Dtype::f64 ? 0x1p-1022 : 0x1p-126;
    const auto flushed = [&](double x) { return ftz == Ftz::on && std::abs(x) < smallest ? 0 : x; };
    return within_bound(p, i, bits, ftz) ||
           within_bound({flushed(p.start), p.step}, i, bits, ftz) ||
           within_bound({p.start, flushed(p.step)}, i, bits, ftz) ||
           within_bound({flushed(p.start), flushed(p.step)}, i, bits, ftz);
  }

  // `steps` values away, stopping at the infinities.
  [[nodiscard]] std::uint64_t moved(std::uint64_t bits, std::int64_t steps) const {
    const auto last = static_cast<std::int64_t>(format_.infinity());
    const std::int64_t place = std::clamp(format_.ordinal(bits) + steps, -last, last);
    return static_cast<std::uint64_t>(std::abs(place)) | (place < 0 ? format_.sign_bit() : 0);
  }

  std::vector<Progression> progressions() {
    std::vector<Progression> all;
    const Operation& range = operation_named("range");
    for (const Instance& instance : range.corpus({.op = "range", .types = {dtype_}})) {
      const Progression p{instance.problem.value_of("start"), instance.problem.value_of("step")};
      if (all.size() < 24) all.push_back(p);
    }
    for (int i = 0; i < 40; ++i) {
      const int spread = i % 2 == 0 ? 4 : format_.max_exponent() - 10;
      const auto any = [&] {
        const auto scale =
            static_cast<int>(random_.below(2 * static_cast<std::uint64_t>(spread))) - spread;
        return std::ldexp(random_.normal(), scale);
      };
      all.push_back({any(), any()});
    }
    return all;
  }

  [[nodiscard]] Findings judged(Progression p, const std::vector<std::uint64_t>& output,
                                Ftz ftz) const {
    return make_range_judge(dtype_, p, output.size())->judge(Array::of(dtype_, output).view(), ftz);
  }
};
INSTANTIATE_TEST_SUITE_P(Each, RangeJudge, testing::ValuesIn(kFloatTypes), dtype_label);

TEST_P(RangeJudge, RoundsTheReferenceOnce) {
  for (const Progression p : progressions()) {
    const Array reference = make_range_judge(dtype_, p, 300)->reference();
    for (std::size_t i = 0; i < reference.size(); ++i) {
      const Exact exact = p.start + Exact(static_cast<double>(i)) * p.step;
      ASSERT_TRUE(Exact::from_bits(format_, reference.view()[i]) == exact.rounded_to(format_))
          << p.start << " + " << i << " * " << p.step;
    }
  }
}

// Outputs on each edge of the bound, and one value to either side of it.
TEST_P(RangeJudge, DrawsTheLineExactlyWhereTheContractDoes) {
  for (const Progression p : progressions()) {
    for (const Ftz ftz : {Ftz::off, Ftz::on}) {
      const RangeBound bound{dtype_, p, ftz};
      for (const std::int64_t outward : {-1, 0, 1}) {
        std::vector<std::uint64_t> output;
        std::uint64_t wrong = 0;
        std::uint64_t flushed = 0;
        for (std::size_t i = 0; i < 100; ++i) {
          output.push_back(random_.below(2) == 0 ? moved(bound.lowest(i), -outward)
                                                 : moved(bound.highest(i), outward));
          const bool passes = allowed(p, i, output[i], ftz);
          wrong += static_cast<std::uint64_t>(!passes);
          flushed += static_cast<std::uint64_t>(passes && !within_bound(p, i, output[i], Ftz::off));
        }
        const Findings findings = judged(p, output, ftz);
        ASSERT_EQ(findings.mismatches, wrong) << p.start << " by " << p.step << ", " << outward;
        ASSERT_EQ(findings.flushed, flushed) << p.start << " by " << p.step << ", " << outward;
        ASSERT_TRUE(outward != 0 || wrong == 0);
      }
    }
  }
}

TEST_P(RangeJudge, BoundsIndicesFarPastThoseOfATest) {
  for (const Progression p : progressions()) {
    const RangeBound bound{dtype_, p, Ftz::off};
    const std::uint64_t i = random_.below(kMaxElements);
    for (const std::uint64_t edge : {bound.lowest(i), bound.highest(i)}) {
      for (const std::int64_t steps : {-1, 0, 1}) {
        const std::uint64_t output = moved(edge, steps);
        ASSERT_EQ(bound.allows(i, output), within_bound(p, i, output, Ftz::off));
      }
    }
  }
}

TEST_P(RangeJudge, MeasuresErrorInUlpsOfTheStartWhereTheRangeCrossesZero) {
  const auto bits = [&](double value) { return format_.from_double(value); };
  const double ulp_of_two = std::ldexp(2.0, -format_.fraction_bits);
  const Progression p{-2, 1};
  EXPECT_EQ(judged(p, {bits(-2), bits(-1), bits(-0.0), bits(1)}, Ftz::off).max_err_ulp, 0);
  EXPECT_EQ(judged(p, {bits(-2), bits(-1), bits(3 * ulp_of_two)}, Ftz::off).max_err_ulp, 3);
  EXPECT_EQ(judged({0, 8}, {bits(0), bits(8) + 5}, Ftz::off).max_err_ulp, 5);
}

TEST_P(RangeJudge, AddsUpWhatItsThreadsFind) {
  const Progression p{1, 0x1p-20};
  const auto judge = make_range_judge(dtype_, p, 1'200'000);
  const Array output = Array::tabulate(dtype_, 1'200'000, [&](std::size_t i) {
    const std::uint64_t right = format_.from_double(p.start + static_cast<double>(i) * p.step);
    return i > 0 && i % 300'000 == 0 ? right + (i == 600'000 ? 50 : 20) : right;
  });
  const Findings findings = judge->judge(output.view(), Ftz::off);
  EXPECT_EQ(findings.mismatches, 3);
  EXPECT_EQ(findings.first.value().index, 300'000);
  EXPECT_NEAR(findings.max_err_ulp.value(), 50, 0.5);
}

TEST_P(RangeJudge, RefusesNanAndAnInfinityThatIsNotDue) {
  for (const std::uint64_t bad : {format_.quiet_nan(), format_.infinity()}) {
    const Findings findings = judged({0, 1}, {0, bad}, Ftz::on);
    EXPECT_EQ(findings.mismatches, 1);
    EXPECT_EQ(findings.max_err_ulp, INFINITY);
  }
}

}  // namespace
}  // namespace ulpgate
