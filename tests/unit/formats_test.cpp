// What the table of types can describe, beyond IEEE 754's formats and signed integers.
#include <cmath>

#include "support.h"
#include "validate/numbers/integer_format.h"

namespace ulpgate {
namespace {

TEST(Formats, WithNoInfinityAndOneNanOverflowToNan) {
  constexpr FloatFormat kE4m3{{4, 3, false, NanCodes::all_ones}};
  EXPECT_EQ(kE4m3.to_double(kE4m3.largest()), 448);
  EXPECT_EQ(kE4m3.to_double(1), 0x1p-9);
  EXPECT_EQ(kE4m3.from_double(464), 0x7eU);
  EXPECT_EQ(kE4m3.from_double(-465), 0xffU);
  EXPECT_TRUE(std::isnan(kE4m3.to_double(0x7f)));
}

TEST(Formats, WithNeitherSaturate) {
  constexpr FloatFormat kE2m1{{2, 1, false, NanCodes::none}};
  std::uint64_t bits = 0;
  for (const double value : {0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0}) {
    EXPECT_EQ(kE2m1.from_double(value), bits);
    EXPECT_EQ(kE2m1.to_double(8 + bits++), -value);
  }
  EXPECT_EQ(kE2m1.from_double(1e9), 7U);
}

TEST(Formats, OfIntegersReachBothEndsOf64Bits) {
  EXPECT_TRUE(integer_value(limits_of(Dtype::u64), UINT64_MAX) == UINT64_MAX);
  EXPECT_TRUE(integer_value(limits_of(Dtype::i64), UINT64_MAX) == -1);
  EXPECT_TRUE(limits_of(Dtype::i64).lowest == INT64_MIN);
  EXPECT_FALSE(limits_of(Dtype::u64).hold(-1));
}

}  // namespace
}  // namespace ulpgate
