// The judges of rows, against the contract as MPFR computes it.
#include <numeric>

#include "core/text.h"
#include "exact.h"
#include "support.h"
#include "validate/gate/digest.h"
#include "validate/gate/gate.h"
#include "validate/ops/row_patterns.h"

namespace ulpgate {
namespace {

struct ExactBound {
  Exact v;
  Exact e;
};

// One for each output of a row of finite values; none if the contract excuses an overflow.
std::vector<ExactBound> bounds_by_mpfr(const std::string& op, FloatFormat format,
                                       const std::vector<double>& row, double ulps) {
  const bool is_wide = format.width() == 8;
  const Exact eps = Exact::power_of_two(is_wide ? -52 : -23);
  const Exact tiny = Exact::power_of_two(is_wide ? -1022 : -126);
  const Exact largest = is_wide ? std::numeric_limits<double>::max() : 0x1.fffffep127;
  const auto n = static_cast<double>(row.size());
  const auto total = [&](const auto& term) {
    std::optional<Exact> sum(0);
    for (const double x : row) sum.emplace(Exact(*sum + term(Exact(x))));
    return *sum;
  };
  std::vector<ExactBound> bounds;
  const Exact sum = total([](const Exact& x) { return x; });
  if (op == "sum") {
    const Exact size = total([](const Exact& x) { return abs(x); });
    const bool is_whole = std::ranges::all_of(row, [](double x) { return x == std::floor(x); });
    if (size <= largest)
      bounds.push_back({sum, is_whole && size <= 2 / eps ? 0 : ulps * eps * size});
  } else if (op.ends_with("norm")) {
    const Exact squares = total([](const Exact& x) { return x * x; });
    if (largest < squares) return {};
    const Exact mean = sum / n;
    const Exact r = (squares / n + 1e-5).through(mpfr_sqrt);
    const Exact s = (total([&](const Exact& x) { return (x - mean) * (x - mean); }) / n + 1e-5)
                        .through(mpfr_sqrt);
    for (const Exact x : row) {
      bounds.push_back(op == "rms_norm" ? ExactBound{x / r, ulps * eps * abs(x / r) + 2 * tiny}
                                        : ExactBound{(x - mean) / s,
                                                     ulps * eps * r / s * (1 + abs(x - mean) / s)});
    }
  } else {
    const Exact m = *std::ranges::max_element(row);
    const Exact weights = total([&](const Exact& x) { return (x - m).through(mpfr_exp); });
    const Exact logarithm = weights.through(mpfr_log);
    const auto of_logarithm = [&](const Exact& v) {
      return ExactBound{v, eps * (ulps + 2 * abs(v))};
    };
    if (op == "logsumexp") return {of_logarithm(m + logarithm)};
    for (const Exact x : row) {
      const Exact v = (x - m).through(mpfr_exp) / weights;
      bounds.push_back(op == "softmax" ? ExactBound{v, eps * v * (ulps + 2 * (m - x)) + 2 * tiny}
                                       : of_logarithm(x - m - logarithm));
    }
  }
  return bounds;
}

class RowJudges : public EachFloat {
 protected:
  [[nodiscard]] Task task_of(const std::string& op, const Array& x, std::size_t cols,
                             const std::vector<double>& values) const {
    const Operation& operation = operation_named(op);
    Problem problem{op, {dtype_}, operation.settings(values), "", x.size()};
    if (op.ends_with("norm")) operation.set(problem, "eps", 1e-5);
    operation.set(problem, kCols, static_cast<double>(cols));
    operation.settle(problem);
    return {operation, {problem, {x}}};
  }

  // The rounded value, moved by some places. Past an infinity lies a NaN.
  [[nodiscard]] std::uint64_t bits_of(const Exact& value, int places = 0) const {
    const std::int64_t place =
        format_.ordinal(format_.from_double(value.rounded_to(format_).to_double())) + places;
    return static_cast<std::uint64_t>(std::abs(place)) | (place < 0 ? format_.sign_bit() : 0);
  }

  // Empty if it has a NaN or an infinity.
  [[nodiscard]] std::vector<double> finite_values(const Array& x) const {
    std::vector<double> values;
    for (std::size_t i = 0; i < x.size(); ++i) {
      if (!format_.is_finite(x.view()[i])) return {};
      values.push_back(format_.to_double(x.view()[i]));
    }
    return values;
  }

  Array pattern_row(std::size_t pattern, std::size_t cols) {
    return rows_of_patterns(row_patterns(), pattern, dtype_, {1, cols}, random_.bits());
  }
};
INSTANTIATE_TEST_SUITE_P(Each, RowJudges, testing::ValuesIn(kFloatTypes), dtype_label);

TEST_P(RowJudges, AcceptBothEndsOfEachIntervalAndNothingBeyond) {
  std::size_t tried = 0;
  for (const char* op : {"sum", "softmax", "log_softmax", "logsumexp", "rms_norm", "layer_norm"}) {
    for (std::size_t pattern = 0; pattern < 3 * row_patterns().size(); ++pattern) {
      const Array x = pattern_row(pattern, 1 + random_.below(24));
      const double ulps = random_.pick(std::vector{0.5, 32.0, 7000.0});
      const std::vector<double> row = finite_values(x);
      const auto bounds =
          row.empty() ? std::vector<ExactBound>{} : bounds_by_mpfr(op, format_, row, ulps);
      if (bounds.empty()) continue;
      tried += bounds.size();
      const Task task = task_of(op, x, x.size(), {ulps});
      for (const int side : {-1, 1}) {
        const auto wrong_at = [&](int beyond) {
          const Array output = Array::generate(dtype_, bounds.size(), [&](std::size_t i) {
            return bits_of(bounds[i].v + side * bounds[i].e, side * beyond);
          });
          return task.judge({output.view()}, Ftz::off).mismatches;
        };
        SCOPED_TRACE(std::string(op) + " " +
                     std::string(row_patterns()[pattern % row_patterns().size()].name));
        EXPECT_EQ(wrong_at(0), 0);
        EXPECT_EQ(wrong_at(1), bounds.size());
      }
      EXPECT_EQ(task.judge(views_of(task.references()), Ftz::off).mismatches, 0);
    }
  }
  EXPECT_GT(tried, 2000);
}

TEST_P(RowJudges, GiveTheLeastUlpsThatWouldPass) {
  for (const char* op : {"sum", "softmax", "log_softmax", "logsumexp", "rms_norm", "layer_norm"}) {
    const Array x = rows_of_patterns({&row_pattern("normal"), 1}, 0, dtype_, {3, 50}, 1);
    Array output = task_of(op, x, 50, {32}).references().front();
    output.fill(1, 2, [bits = output.view()[1]](std::size_t) { return bits + 300; });
    const auto judged_at = [&](double ulps) {
      return task_of(op, x, 50, {ulps}).judge({output.view()}, Ftz::off);
    };
    const double least = judged_at(32).max_err_ulp.value();
    EXPECT_EQ(judged_at(least * 1.001).mismatches, 0) << op;
    EXPECT_EQ(judged_at(least * 0.999).mismatches, 1) << op;
  }
}

TEST_P(RowJudges, TheExactSumIsCorrectlyRoundedInAnyOrderAndMode) {
  const std::unique_ptr<Device> device = open_device({});
  Gate gate(*device);
  for (std::size_t trial = 0; trial < 150; ++trial) {
    // Of every span of exponents, and often with a tie that only the least element breaks.
    const std::uint64_t span = 1 + random_.below(format_.largest() >> random_.below(6));
    const std::uint64_t least = random_.below(format_.largest() + 2 - span);
    std::vector<std::uint64_t> elements;
    for (std::size_t i = 1 + random_.below(trial % 10 == 0 ? 1500 : 20); i-- > 0;) {
      elements.push_back((least + random_.below(span)) | (random_.bits() & format_.sign_bit()));
      if (trial % 2 == 0 && i > 0) elements.push_back(elements.back() ^ format_.sign_bit());
    }
    if (trial % 4 == 0) {
      elements.push_back(format_.from_double(1));
      elements.push_back(format_.from_double(std::ldexp(0.5, -format_.fraction_bits)));
    }
    std::optional<Exact> sum(0);
    for (const std::uint64_t bits : elements)
      sum.emplace(Exact(*sum + Exact::from_bits(format_, bits)));
    for (const Ftz ftz : {Ftz::off, Ftz::on}) {
      random_.shuffle(elements);
      const Task task = task_of("sum", Array::of(dtype_, elements), elements.size(), {32});
      gate.load(task);
      gate.select(kernel_named("sum", "exact", {dtype_}), {ftz});
      ASSERT_TRUE(gate.attempt().passed);
      ASSERT_EQ(format_.ordinal(gate.outputs().front().view()[0]), format_.ordinal(bits_of(*sum)))
          << trial;
    }
  }
}

TEST_P(RowJudges, OfTopkAgreeWithSortingAndLeaveTiesOutOfTheDigest) {
  std::array<int, 2> verdicts{};
  for (std::size_t trial = 0; trial < 2000; ++trial) {
    const std::size_t cols = 1 + random_.below(7);
    const std::size_t k = 1 + random_.below(cols);
    const Array x =
        Array::generate(dtype_, cols, [&](std::size_t) { return specials_[random_.below(8)]; });
    const auto order = static_cast<double>(random_.below(2));
    const auto direction = static_cast<double>(random_.below(2));
    const Task task = task_of("topk", x, cols, {order, direction, static_cast<double>(k)});
    const Task sort(
        operation_named("sort"),
        {{"sort", {dtype_}, operation_named("sort").settings({order, direction}), "", cols}, {x}});

    const Array right = task.references().front();
    Array claim = right;
    const std::size_t at = random_.below(k);
    claim.fill(at, at + 1, [&](std::size_t) { return random_.below(cols + 1); });
    // It is right if the rest of the row can follow it in a sort.
    std::vector<std::uint64_t> taken(k);
    for (std::size_t i = 0; i < k; ++i) taken[i] = claim.view()[i];
    const Array all = task_of("topk", x, cols, {order, direction, static_cast<double>(cols)})
                          .references()
                          .front();
    for (std::size_t i = 0; i < cols; ++i) add_once(taken, all.view()[i]);
    const bool is_right =
        taken.size() == cols && !contains(taken, cols) &&
        sort.judge({Array::generate(dtype_, cols, [&](std::size_t i) { return x.view()[taken[i]]; })
                        .view()},
                   Ftz::off)
                .mismatches == 0;

    ++verdicts.at(is_right ? 1 : 0);
    ASSERT_EQ(task.judge({claim.view()}, Ftz::off).mismatches == 0, is_right) << trial;
    ASSERT_EQ(task.operation().vouches(task.problem(), task.operands(), {claim.view()}), is_right)
        << trial;
    if (!is_right) continue;
    ASSERT_EQ(digest_of(task, {claim.view()}), digest_of(task, {right.view()})) << trial;
  }
  EXPECT_GT(std::ranges::min(verdicts), 300);
}

}  // namespace
}  // namespace ulpgate
