// The references of sort, argsort and cast, against MPFR.
#include <algorithm>
#include <numeric>

#include "real.h"
#include "support.h"
#include "validate/numbers/integer_format.h"
#include "validate/operation.h"
#include "validate/ops/ordering_judges.h"

namespace ulpgate {
namespace {

class References : public EachFloat {
 protected:
  [[nodiscard]] bool precedes(std::uint64_t a_bits, std::uint64_t b_bits, Order order) const {
    const Real a = Real::from_bits(format_, a_bits);
    const Real b = Real::from_bits(format_, b_bits);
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
    return make_sort_judge(input.view(), {order})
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
      EXPECT_TRUE(make_argsort_judge(x, {order, direction})->reference() ==
                  Array::of(Dtype::u32, indices));
      const Array sorted = Array::generate(dtype_, x.size(), [&](auto i) { return x[indices[i]]; });
      EXPECT_EQ(make_sort_judge(x, {order, direction})->judge(sorted.view(), Ftz::off).mismatches,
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

TEST_P(References, CastAsMpfrDoes) {
  const Operation& cast = operation_named("cast");
  for (const Dtype to : cast.axes().to.all) {
    const Problem kind{.op = "cast", .types = {dtype_, to}};
    for (const Instance& instance : cast.corpus(kind)) {
      // The long ones hold every boundary, and for 16-bit types every value.
      if (instance.problem.n < 60'000) continue;
      const ArrayView x = instance.x.view();
      const Array reference = cast.make_judge(kind, x)->reference();
      for (std::size_t i = 0; i < x.size(); ++i) {
        // MPFR saturates at 64 bits, and gives 0 for NaN.
        const std::int64_t whole = mpfr_get_sj(Real::from_bits(format_, x[i]).get(), MPFR_RNDZ);
        ASSERT_EQ(integer_value(to, reference.view()[i]),
                  std::clamp(whole, limits_of(to).lowest, limits_of(to).highest))
            << element_text(x, i);
      }
    }
  }
}

}  // namespace
}  // namespace ulpgate
