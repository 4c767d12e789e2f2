#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>
#include <sstream>

#include "bench/input/content_hash.h"
#include "support.h"
#include "ulpgate/exact.h"
#include "validate/operation.h"

namespace ulpgate {
namespace {

constexpr std::size_t kFamilyLength = 100'000;

class Inputs : public EachFloat {
 protected:
  [[nodiscard]] std::vector<double> values(const std::string& op, const std::string& family,
                                           std::optional<Dtype> to = {}) const {
    const Array x = operation_named(op).generate(
        {.types = {dtype_, to}, .input = family, .n = kFamilyLength}, 0);
    std::vector<double> wide;
    wide.reserve(x.size());
    for (std::size_t i = 0; i < x.size(); ++i) wide.push_back(format_.to_double(x.view()[i]));
    return wide;
  }

  template <class Test>
  static double share(const std::vector<double>& values, Test test) {
    return static_cast<double>(std::count_if(values.begin(), values.end(), test)) / kFamilyLength;
  }
};
INSTANTIATE_TEST_SUITE_P(Each, Inputs, testing::ValuesIn(kFloatTypes), dtype_label);

TEST_P(Inputs, OfOrderingAreWhatTheirNamesSay) {
  const auto normal = values("sort", "normal");
  EXPECT_NEAR(share(normal, [](double x) { return x < 0; }), 0.5, 0.01);
  EXPECT_NEAR(share(normal, [](double x) { return std::abs(x) < 1; }), 0.6827, 0.01);
  EXPECT_NEAR(share(normal, [](double x) { return std::abs(x) > 3; }), 0.0027, 0.001);

  const auto few = values("sort", "few");
  EXPECT_EQ(std::set(few.begin(), few.end()).size(), 16);
  EXPECT_NEAR(share(values("sort", "cluster"), [](double x) { return x >= 1 && x < 1.2; }), 0.99,
              0.005);

  auto in_order = normal;
  std::sort(in_order.begin(), in_order.end());
  EXPECT_TRUE(values("sort", "sorted") == in_order);
  std::reverse(in_order.begin(), in_order.end());
  EXPECT_TRUE(values("sort", "reversed") == in_order);

  const double smallest = format_.to_double(format_.smallest_normal());
  EXPECT_EQ(share(values("sort", "subnormal"), [&](double x) { return std::abs(x) < smallest; }),
            1);
  EXPECT_NEAR(share(values("sort", "specials"), [](double x) { return std::isnan(x); }), 0.075,
              0.01);
}

TEST_P(Inputs, OfOrderingRepeatAsTheirNamesSay) {
  EXPECT_NEAR(share(values("sort", "sparse"), [](double x) { return x == 0; }), 0.9, 0.005);
  const auto counts = values("sort", "zipf");
  EXPECT_EQ(share(counts, [](double x) { return x >= 1 && x == std::floor(x); }), 1);
  EXPECT_NEAR(share(counts, [](double x) { return x == 1; }), 0.5, 0.01);
  EXPECT_NEAR(share(counts, [](double x) { return x >= 100; }), 0.01, 0.002);

  // In 16 bits, some of the values fall together.
  const auto repeated = values("sort", "repeated");
  EXPECT_LE(std::set(repeated.begin(), repeated.end()).size(), kFamilyLength / 64);
  EXPECT_GT(std::set(repeated.begin(), repeated.end()).size(), kFamilyLength / 128);

  const FloatFormat narrow = format_of(Dtype::bf16);
  const auto widened = values("sort", "widened");
  EXPECT_EQ(share(widened, [&](double x) { return narrow.to_double(narrow.from_double(x)) == x; }),
            1);
  EXPECT_NEAR(share(widened, [](double x) { return std::abs(x) < 1; }), 0.6827, 0.01);
}

TEST_P(Inputs, OfCastAreInRangeButForTheirNans) {
  const auto is_nan = [](double x) { return std::isnan(x); };
  EXPECT_EQ(share(values("cast", "normal", Dtype::u8), [](double x) { return x >= 0 && x < 256; }),
            1);
  EXPECT_EQ(share(values("cast", "normal", Dtype::i32), [](double x) { return std::abs(x) < 1e4; }),
            1);
  EXPECT_NEAR(share(values("cast", "nan1", Dtype::i32), is_nan), 0.01, 0.002);
  EXPECT_NEAR(share(values("cast", "nan50", Dtype::i64), is_nan), 0.5, 0.01);
}

// Or FTZ would have nothing to change, and nothing to show.
TEST_P(Inputs, NamedSubnormalMostlyGiveSubnormalResults) {
  for (const char* op : {"add", "sub", "mul", "div", "neg"}) {
    const Operation& operation = operation_named(op);
    const Instance instance =
        operation.generate_instance({.op = op, .types = {dtype_}, .input = "subnormal", .n = 1000});
    const Array results = judge_for(instance)->reference();
    int subnormal = 0;
    for (std::size_t i = 0; i < results.size(); ++i)
      subnormal += format_.is_subnormal(results.view()[i]) ? 1 : 0;
    EXPECT_GT(subnormal, 500) << op;
  }
}

TEST(EveryInput, OfQuantizePutsEachValueInABlockWithTheMagnitude) {
  for (const std::uint64_t magnitude : {0x0000, 0x3f81, 0x7fff}) {
    const Instance made = operation_named("quantize")
                              .inputs_from({.types = {Dtype::bf16, Dtype::e4m3}}, magnitude << 17,
                                           std::size_t{1} << 17);
    const auto x = made.inputs.front().view();
    std::set<std::uint64_t> beside;
    for (std::size_t block = 0; block < x.size(); block += kScaledBlock) {
      ASSERT_TRUE(x[block] == magnitude || x[block + kScaledBlock - 1] == magnitude) << block;
      for (std::size_t i = 0; i < kScaledBlock; ++i) beside.insert(x[block + i]);
    }
    EXPECT_EQ(beside.size(), 1U << 16);
  }
}

// Result files are compared across machines and releases by the names of their inputs.
TEST(Families, KeepTheirBitsOnEveryPlatform) {
  const auto hash_of = [](const std::string& op, std::uint64_t seed, std::vector<Types> all = {},
                          std::size_t first_family = 0, std::size_t families = 8) {
    const Operation& operation = operation_named(op);
    if (all.empty()) {
      for (const Dtype dtype : kFloatTypes) all.push_back({dtype, Dtype::i32});
    }
    std::stringstream bytes;
    for (const std::string& family :
         operation.families | std::views::drop(first_family) | std::views::take(families)) {
      for (const Types types : all) {
        const Instance made = operation.generate_instance(
            {.types = types, .input = family, .n = 70'000, .seed = seed});
        for (const Array& array : made.inputs) {
          bytes.write(reinterpret_cast<const char*>(array.bytes.data()), std::ssize(array.bytes));
        }
      }
    }
    return content_hash(bytes);
  };
  EXPECT_EQ(hash_of("sort", kDefaultSeed), "e0e17c62599a");
  EXPECT_EQ(hash_of("sort", kDefaultSeed, {}, 8), "8bfebf6fd92b");
  EXPECT_EQ(hash_of("cast", kDefaultSeed), "5482b51b89f0");
  EXPECT_EQ(hash_of("convert", kDefaultSeed, types_of(Convert::Forms{})), "3917a7d409b9");
  EXPECT_EQ(hash_of("convert", kDefaultSeed, operation_named("convert").types), "8c8e5ba4fd36");
  EXPECT_EQ(hash_of("mul", kDefaultSeed), "59b655b77a73");
  EXPECT_NE(hash_of("sort", 2), hash_of("sort", kDefaultSeed));
}

}  // namespace
}  // namespace ulpgate
