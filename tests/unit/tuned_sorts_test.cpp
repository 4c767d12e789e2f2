// The tuned sorts choose their paths by the data, and some only on more than the corpus holds.
#include "impl_cpu/isa.h"
#include "impl_cpu/sort/split_sort.h"
#include "support.h"
#include "validate/gate/gate.h"
#include "validate/ops/ordering_inputs.h"
#include "validate/ops/uneven_inputs.h"

namespace ulpgate {
namespace {

class TunedSorts : public EachFloat {
 protected:
  void expect_right(const std::string& name, const Array& x) {
    for (const char* op : {"sort", "argsort"}) {
      const Operation& operation = operation_named(op);
      const Order order = random_.below(2) == 0 ? Order::total : Order::numeric;
      const Direction direction = random_.below(2) == 0 ? Direction::asc : Direction::desc;
      const Problem problem{op,
                            {dtype_},
                            operation.settings({number_of(order), number_of(direction)}),
                            name,
                            x.size()};
      const Task task(operation, {problem, {x}});
      gate_.load(task);
      for (const char* variant : {"radix", "merge"}) {
        for (const int threads : {1, 2, 5}) {
          // The width of the vectors decides much of the way.
          const std::string isa = random_.pick(cpu::usable_targets());
          gate_.select(kernel_named(op, variant, {dtype_}), {Ftz::on, threads, isa});
          const Verdict verdict = gate_.attempt();
          EXPECT_FALSE(verdict.failed)
              << variant << " on " << isa << ", " << threads << " threads, " << name_of(problem)
              << ": " << verdict.failed->text();
        }
      }
    }
  }

  static void share_every_pass() { cpu::cache_bytes() = 16 << 10; }

  void TearDown() override {
    cpu::use_target("");
    cpu::cache_bytes() = real_cache_bytes_;
  }

  std::size_t real_cache_bytes_ = cpu::cache_bytes();
  std::unique_ptr<Device> device_ = open_device({});
  Gate gate_{*device_};
};
INSTANTIATE_TEST_SUITE_P(Each, TunedSorts, testing::Values(Dtype::bf16, Dtype::f32, Dtype::f64),
                         dtype_label);

TEST_P(TunedSorts, AreRightOnLongUnevenInputs) {
  constexpr std::size_t kLength = 270'001;
  for (const auto& [name, x] : uneven_inputs(dtype_, kLength)) expect_right(name, x);
  for (const char* family : {"few", "cluster", "reversed", "specials", "repeated"}) {
    expect_right(family, generate_ordering_input(family, dtype_, kLength, 3));
  }
}

TEST_P(TunedSorts, ShareTheirCountingAmongThreads) {
  share_every_pass();
  for (const char* family : {"sparse", "zipf", "widened"})
    expect_right(family, generate_ordering_input(family, dtype_, 131'101, 3));
}

// The table that counts them fills up, and is then kept through a burst or given up.
TEST_P(TunedSorts, AreRightWhenRepeatsStopForAWhile) {
  constexpr std::size_t kLength = 131'101;
  const std::uint64_t one = format_.from_double(1);
  for (const std::size_t burst : {2'000U, 12'000U}) {
    expect_right("a burst", Array::generate(dtype_, kLength, [&](std::size_t i) {
                   const bool in_burst = i >= 6'000 && i < 6'000 + burst;
                   return in_burst ? random_.bits() : one + random_.below(100);
                 }));
  }
}

// The samples see values spread far and wide, or all one, and every other element is unlike them.
TEST_P(TunedSorts, AreRightWhenTheirSamplesMislead) {
  constexpr std::size_t kLength = 270'001;
  const std::uint64_t one = format_.from_double(1);
  std::vector<bool> is_sampled(kLength);
  for (std::size_t i = 0; i < 4096; ++i) is_sampled[cpu::sampled_place(i, kLength)] = true;
  expect_right("a crowd between the samples", Array::generate(dtype_, kLength, [&](std::size_t i) {
                 return is_sampled[i] ? random_.bits()
                                      : one + random_.below(1 << format_.fraction_bits / 3);
               }));
  for (const std::uint64_t values : {1U, 200U}) {
    expect_right("repeats in the samples alone",
                 Array::generate(dtype_, kLength, [&](std::size_t i) {
                   return is_sampled[i] ? one + random_.below(values) : random_.bits();
                 }));
  }
}

// A sort that looks for sorted input must look across the ends of its stretches and its chunks.
TEST_P(TunedSorts, SeeOneDescentWhereverItIs) {
  share_every_pass();
  for (const auto& [n, at] : std::vector<std::pair<std::size_t, std::size_t>>{
           {2048, 1}, {2048, 511}, {2048, 512}, {2048, 513}, {2048, 2047}, {32'768, 16'384}}) {
    for (const bool reversed : {false, true}) {
      expect_right("one descent", Array::generate(dtype_, n, [n, at, reversed](std::size_t i) {
                     const std::size_t place = reversed ? n - 1 - i : i;
                     return 2 + place / 16 + (place < at ? 2 : 0);
                   }));
    }
  }
}

TEST_P(TunedSorts, KeepTiesInOrderWhenTheyReverseTheirInput) {
  constexpr std::size_t kLength = 2048;
  for (const std::size_t first : {0, 510, 511, 512, 513, 1024, 2045}) {
    for (const bool reversed : {false, true}) {
      expect_right("one run of ties", Array::generate(dtype_, kLength, [&](std::size_t i) {
                     const std::size_t step = i >= first && i < first + 3 ? first : i;
                     return reversed ? kLength - step : step;
                   }));
    }
  }
}

TEST_P(TunedSorts, SeeOneOtherValueBetweenEqualEnds) {
  for (const std::uint64_t other : {std::uint64_t{1}, std::uint64_t{3}, format_.sign_bit()}) {
    expect_right("all equal but one", Array::generate(dtype_, 1000, [&](std::size_t i) {
                   return i == 998 ? other : 2;
                 }));
  }
}

// The pieces of a block may be shorter than a vector, which few whole inputs bring about.
TEST(Split, KeepsEachSideInOrderAtEveryShortLength) {
  Random random(5);
  cpu::Lookahead ahead;  // NOLINT(misc-const-correctness): `split` takes it to change.
  for (const std::string& isa : cpu::usable_targets()) {
    cpu::use_target(isa);
    for (std::size_t n = 0; n < 70; ++n) {
      std::vector<std::uint32_t> keys(n);
      for (std::uint32_t& key : keys) key = static_cast<std::uint32_t>(random.below(5) << 29);
      constexpr std::uint32_t kPivot = 2U << 29;
      auto expected = keys;
      std::stable_partition(expected.begin(), expected.end(),
                            [](auto key) { return key < kPivot; });
      std::vector<std::uint32_t> high(n);
      const std::size_t below =
          cpu::split_steps<std::uint32_t>().split(keys, kPivot, keys.data(), high.data(), ahead);
      std::copy_n(high.data(), n - below, keys.data() + below);
      EXPECT_EQ(keys, expected) << isa;
    }
  }
  cpu::use_target("");
}

}  // namespace
}  // namespace ulpgate
