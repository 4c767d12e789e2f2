#include <cmath>

#include "exact.h"
#include "impl_common/rounding.h"
#include "support.h"
#include "validate/numbers/exact_sum.h"
#include "validate/numbers/value_text.h"

namespace ulpgate {
namespace {

class Numbers : public EachFloat {
 protected:
  std::uint64_t any_finite() {
    while (true) {
      const std::uint64_t bits = any_bits();
      if (format_.is_finite(bits)) return bits;
    }
  }

  // Halfway from a value to the next one outward.
  [[nodiscard]] Exact tie_beyond(std::uint64_t bits) const {
    const Exact half_ulp = Exact::power_of_two(format_.unpack(bits).exponent - 1);
    return Exact::from_bits(format_, bits) + (format_.is_negative(bits) ? -1 : 1) * half_ulp;
  }

  // Doubles on and beside the ties of the format, and anywhere else.
  std::vector<double> hard_doubles() {
    std::vector<double> values;
    for (int i = 0; i < 20'000; ++i) {
      const double tie = tie_beyond(any_finite()).to_double();
      values.insert(values.end(), {tie, std::nextafter(tie, 0), std::nextafter(tie, 2 * tie),
                                   std::bit_cast<double>(random_.bits() & ~(1ULL << 52))});
    }
    return values;
  }
};
INSTANTIATE_TEST_SUITE_P(Each, Numbers, testing::ValuesIn(kFloatTypes), dtype_label);

TEST_P(Numbers, WidenAsMpfrDoes) {
  for (int i = 0; i < 50'000; ++i) {
    const std::uint64_t bits = any_bits();
    const Exact exact = Exact::from_bits(format_, bits);
    const double wide = format_.to_double(bits);
    ASSERT_TRUE(exact.is_nan() ? std::isnan(wide) : exact == wide) << bits;
    ASSERT_EQ(std::signbit(wide), mpfr_signbit(exact.get()) != 0) << bits;
  }
}

TEST_P(Numbers, RoundAsMpfrDoes) {
  for (const double value : hard_doubles()) {
    const std::uint64_t bits = format_.from_double(value);
    ASSERT_TRUE(Exact::from_bits(format_, bits) == Exact(value).rounded_to(format_)) << value;
    ASSERT_EQ(format_.is_negative(bits), std::signbit(value)) << value;
  }
}

TEST_P(Numbers, SumExactly) {
  for (int i = 0; i < 20'000; ++i) {
    const double a = format_.to_double(any_finite());
    const std::uint64_t count = random_.bits() >> (21 + random_.below(43));
    const int scale = static_cast<int>(random_.below(73)) - 64;
    // Half the time, nearly all of `a` cancels.
    const double b = i % 2 == 0 ? format_.to_double(any_finite())
                                : -std::ldexp(a / static_cast<double>(count + 1), -scale);
    if (!std::isfinite(b)) continue;
    const double speck = std::ldexp(static_cast<double>(random_.below(3)) - 1, -1074);
    const Exact exact =
        Exact(a) + Exact(b) * static_cast<double>(count) * Exact::power_of_two(scale) + speck;
    const Unpacked sum = ExactSum().add(a).add(b, count, scale).add(speck).leading_bits();
    ASSERT_TRUE(Exact::from_bits(format_, format_.round(sum)) == exact.rounded_to(format_))
        << a << " + " << b << " * " << count << " * 2^" << scale << " + " << speck;
  }
}

TEST_P(Numbers, ParseWithOneRounding) {
  for (int i = 0; i < 2000; ++i) {
    const Exact tie = tie_beyond(any_finite());
    // Nearer to the tie than a double can tell.
    for (const double nudge : {-0x1p-80, 0.0, 0x1p-80}) {
      const Exact exact = tie + tie * nudge;
      std::array<char, 1000> text{};
      mpfr_snprintf(text.data(), text.size(), "%.900Re", exact.get());
      const std::uint64_t bits = parse_float(dtype_, text.data()).value();
      ASSERT_TRUE(Exact::from_bits(format_, bits) == exact.rounded_to(format_)) << text.data();
    }
  }
}

TEST_P(Numbers, PrintWhatReadsBack) {
  for (int i = 0; i < 50'000; ++i) {
    const std::uint64_t bits = any_bits();
    if (format_.is_nan(bits)) continue;
    ASSERT_EQ(parse_float(dtype_, decimal_text(dtype_, bits)), bits);
  }
  EXPECT_EQ(decimal_text(dtype_, format_.from_double(1.125)), "1.125");
  EXPECT_EQ(decimal_text(dtype_, format_.from_double(256)), "256");
  EXPECT_EQ(decimal_text(dtype_, format_.sign_bit()), "-0");
  EXPECT_EQ(decimal_text(dtype_, format_.sign_bit() | format_.quiet_nan()), "-nan");
  EXPECT_EQ(decimal_text(dtype_, format_.infinity()), "inf");
}

TEST(Printing, DoesNotMislead) {
  const auto printed = [](Dtype dtype, double value) {
    return decimal_text(dtype, format_of(dtype).from_double(value));
  };
  EXPECT_EQ(printed(Dtype::f32, 0x1p31), "2147483648");
  EXPECT_EQ(printed(Dtype::f64, 0x1p64), "18446744073709551616");
  EXPECT_EQ(printed(Dtype::bf16, 131072), "131072");
  EXPECT_EQ(printed(Dtype::bf16, -380928), "-380928");
  EXPECT_EQ(printed(Dtype::bf16, 0.1), "0.100097656");
  EXPECT_EQ(printed(Dtype::f32, 0.1), "0.1");
  EXPECT_EQ(printed(Dtype::f32, 1e30), "1e+30");
}

TEST_P(Numbers, NarrowInKernelsAsInReferences) {
  const auto narrowed = [&](auto value) -> std::uint64_t {
    if (dtype_ == Dtype::f16) return narrow<f16>(value).bits;
    if (dtype_ == Dtype::bf16) return narrow<bf16>(value).bits;
    if (dtype_ == Dtype::f32) return std::bit_cast<std::uint32_t>(narrow<float>(value));
    return std::bit_cast<std::uint64_t>(narrow<double>(value));
  };
  for (const double value : hard_doubles()) {
    ASSERT_EQ(narrowed(value), format_.from_double(value)) << value;
    const auto single = static_cast<float>(value);
    ASSERT_EQ(narrowed(single), format_.from_double(single)) << single;
  }
  EXPECT_TRUE(format_.is_nan(narrowed(std::bit_cast<float>(0x7f80'0001U))));
  EXPECT_TRUE(format_.is_nan(narrowed(std::bit_cast<double>(kF64.infinity() + 1))));
}

TEST(Widening, InKernelsIsExactForEveryHalf) {
  for (std::uint32_t bits = 0; bits < 0x10000; ++bits) {
    const auto wide = std::bit_cast<std::uint32_t>(widen(f16{static_cast<std::uint16_t>(bits)}));
    if (kF16.is_nan(bits)) {
      ASSERT_TRUE(kF32.is_nan(wide));
    } else {
      ASSERT_EQ(wide, kF32.from_double(kF16.to_double(bits)));
    }
  }
}

TEST(SmallFloats, AreReadBackFromTheirDecimals) {
  for (const Dtype dtype : {Dtype::e4m3, Dtype::e5m2, Dtype::e2m1, Dtype::e8m0}) {
    for (std::uint64_t code = 0; code <= format_of(dtype).all_bits(); ++code) {
      if (format_of(dtype).is_nan(code)) continue;
      EXPECT_EQ(parse_float(dtype, decimal_text(dtype, code)), code) << name_of(dtype);
    }
  }
  EXPECT_EQ(parse_float(Dtype::e8m0, "1e-25553"), 0);
}

}  // namespace
}  // namespace ulpgate
