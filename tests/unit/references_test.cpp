// The references of the orderings, the comparisons and cast, against MPFR.
#include <algorithm>
#include <map>
#include <numeric>

#include "exact.h"
#include "support.h"
#include "validate/numbers/integer_format.h"
#include "validate/operation.h"
#include "validate/ops/ordering_judges.h"

namespace ulpgate {
namespace {

class References : public EachFloat {
 protected:
  [[nodiscard]] bool precedes(std::uint64_t a_bits, std::uint64_t b_bits, Order order) const {
    const Exact a = Exact::from_bits(format_, a_bits);
    const Exact b = Exact::from_bits(format_, b_bits);
    if (order == Order::numeric) return a < b || (b.is_nan() && !a.is_nan());
    const bool negative = mpfr_signbit(a.get()) != 0;
    // MPFR's NaNs have a sign but no payload.
    if (a.is_nan() && b.is_nan() && negative == (mpfr_signbit(b.get()) != 0)) {
      return negative ? a_bits > b_bits : a_bits < b_bits;
    }
    return mpfr_total_order_p(b.get(), a.get()) == 0;
  }

  [[nodiscard]] std::uint64_t wrong_in(const std::vector<std::uint64_t>& x,
                                       const std::vector<std::uint64_t>& output,
                                       Order order) const {
    const Array input = Array::of(dtype_, x);
    return make_sort_judge({"x", input.view()}, {order})
        ->judge(Array::of(dtype_, output).view(), Ftz::on)
        .mismatches;
  }
};
INSTANTIATE_TEST_SUITE_P(Each, References, testing::ValuesIn(kFloatTypes), dtype_label);

TEST_P(References, OrderAsMpfrDoes) {
  const Array array = Array::generate(dtype_, 1500, [&](std::size_t) { return any_bits(); });
  const ArrayView x = array.view();
  for (const Order order : {Order::total, Order::numeric}) {
    for (const Direction direction : {Direction::asc, Direction::desc}) {
      std::vector<std::uint64_t> indices(x.size());
      std::iota(indices.begin(), indices.end(), 0);
      std::stable_sort(indices.begin(), indices.end(), [&](auto i, auto j) {
        return direction == Direction::asc ? precedes(x[i], x[j], order)
                                           : precedes(x[j], x[i], order);
      });
      EXPECT_TRUE(make_argsort_judge({"x", x}, {order, direction})->reference() ==
                  Array::of(Dtype::u32, indices));
      const Array sorted = Array::generate(dtype_, x.size(), [&](auto i) { return x[indices[i]]; });
      EXPECT_EQ(
          make_sort_judge({"x", x}, {order, direction})->judge(sorted.view(), Ftz::off).mismatches,
          0);
    }
  }
}

TEST_P(References, SortALongInputOnSeveralThreads) {
  const Array array =
      Array::draw(dtype_, 1'200'000, 1, [](Random& random) { return random.bits(); });
  const ArrayView x = array.view();
  const Array order = stable_order(x, {Order::total});
  std::vector<bool> seen(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    const std::uint64_t at = order.view()[i];
    ASSERT_FALSE(seen[at]);
    seen[at] = true;
    if (i % 97 != 1) continue;
    const std::uint64_t before = order.view()[i - 1];
    ASSERT_TRUE(x[before] == x[at] ? before < at : precedes(x[before], x[at], Order::total));
  }
}

TEST_P(References, LetTiesMoveButNotChange) {
  const std::uint64_t zero = 0;
  const std::uint64_t minus_zero = format_.sign_bit();
  const std::uint64_t nan = format_.quiet_nan();
  const std::uint64_t minus_nan = nan | minus_zero;
  const std::vector x{nan, zero, minus_nan, minus_zero, zero};
  EXPECT_EQ(wrong_in(x, {zero, minus_zero, zero, minus_nan, nan}, Order::numeric), 0);
  EXPECT_EQ(wrong_in(x, {minus_zero, zero, zero, nan, minus_nan}, Order::numeric), 0);
  EXPECT_EQ(wrong_in(x, {minus_zero, minus_zero, zero, nan, minus_nan}, Order::numeric), 1);
  EXPECT_EQ(wrong_in(x, {zero, zero, zero, nan, nan + 1}, Order::numeric), 2);
  EXPECT_EQ(wrong_in(x, {minus_nan, minus_zero, zero, zero, nan}, Order::numeric), 2);
  EXPECT_EQ(wrong_in(x, {minus_nan, minus_zero, zero, zero, nan}, Order::total), 0);
  EXPECT_EQ(wrong_in(x, {minus_nan, zero, minus_zero, zero, nan}, Order::total), 2);
  // A subnormal ties with nothing, even with FTZ on.
  EXPECT_EQ(wrong_in({1, zero}, {1, zero}, Order::numeric), 2);
}

TEST_P(References, CompareAsMpfrDoes) {
  const Array x = Array::generate(dtype_, 4000, [&](std::size_t) { return any_bits(); });
  const Array y = Array::generate(dtype_, x.size(), [&](std::size_t i) {
    return i % 4 == 0 ? x.view()[i] ^ (i % 8 == 0 ? format_.sign_bit() : 0) : any_bits();
  });
  for (const Order order : {Order::total, Order::ieee}) {
    std::map<std::string, Array> answers;
    for (const char* op : {"lt", "le", "gt", "ge", "eq", "ne"}) {
      answers[op] = judge_for(ordered_problem(op, dtype_, order, x.size()), {x.view(), y.view()})
                        ->reference();
    }
    for (std::size_t i = 0; i < x.size(); ++i) {
      const Exact a = Exact::from_bits(format_, x.view()[i]);
      const Exact b = Exact::from_bits(format_, y.view()[i]);
      const bool total = order == Order::total;
      const bool less = total ? precedes(x.view()[i], y.view()[i], order) : a < b;
      const bool greater = total ? precedes(y.view()[i], x.view()[i], order) : b < a;
      const bool equal = total ? !less && !greater : a == b;
      const std::map<std::string, bool> right{
          {"lt", less},    {"le", less || equal},    {"eq", equal},
          {"gt", greater}, {"ge", greater || equal}, {"ne", !equal}};
      for (const auto& [op, holds] : right) {
        ASSERT_EQ(answers[op].view()[i], holds ? 1 : 0)
            << op << " " << operands_text({{"x", x.view()}, {"y", y.view()}}, i);
      }
    }
  }
}

TEST_P(References, FindTheExtremesAsMpfrDoes) {
  for (int trial = 0; trial < 400; ++trial) {
    const Array array = Array::generate(dtype_, 1 + random_.below(9),
                                        [&](std::size_t) { return random_.pick(specials_); });
    const ArrayView x = array.view();
    const Order order = trial % 2 == 0 ? Order::total : Order::numeric;
    std::vector<std::uint64_t> indices(x.size());
    std::iota(indices.begin(), indices.end(), 0);
    const auto before = [&](auto i, auto j) { return precedes(x[i], x[j], order); };
    const std::uint64_t greatest = *std::max_element(indices.begin(), indices.end(), before);
    const bool nan_wins = order == Order::numeric && format_.is_nan(x[greatest]);
    const std::uint64_t least =
        nan_wins ? greatest : *std::min_element(indices.begin(), indices.end(), before);
    for (const auto& [op, index] : {std::pair{"argmax", greatest}, {"argmin", least}}) {
      ASSERT_TRUE(judge_for(ordered_problem(op, dtype_, order, x.size()), {x})->reference() ==
                  Array::of(Dtype::u64, {index}));
    }
  }
}

TEST_P(References, CastAsMpfrDoes) {
  const Operation& cast = operation_named("cast");
  for (const Types types : cast.types) {
    if (types.dtype != dtype_) continue;
    const Dtype to = types.to.value();
    const Problem kind{.op = "cast", .types = types};
    for (const Instance& instance : cast.corpus(kind)) {
      // The long ones hold every boundary, and for 16-bit types every value.
      if (instance.problem.n < 60'000) continue;
      const ArrayView x = instance.inputs[0].view();
      const Array reference = judge_for(instance)->reference();
      for (std::size_t i = 0; i < x.size(); ++i) {
        // MPFR saturates at 64 bits, and gives 0 for NaN.
        const Exact exact = Exact::from_bits(format_, x[i]);
        const __int128_t whole = format_.is_negative(x[i])
                                     ? __int128_t{mpfr_get_sj(exact.get(), MPFR_RNDZ)}
                                     : mpfr_get_uj(exact.get(), MPFR_RNDZ);
        ASSERT_EQ(integer_value(limits_of(to), reference.view()[i]),
                  std::clamp<__int128_t>(whole, limits_of(to).lowest, limits_of(to).highest))
            << element_text({"x", x}, i);
      }
    }
  }
}

}  // namespace
}  // namespace ulpgate
