// What a kernel meets while it is timed, and what is seen of it.
#include <set>

#include "bench/exec/workbench.h"
#include "core/text.h"
#include "support.h"
#include "validate/ops/ordering_checks.h"
#include "validate/ops/ordering_judges.h"

namespace ulpgate {
namespace {

using Bytes = std::vector<std::byte>;

// The built-in `radix`, with a look at each call.
class SpiedSort {
 public:
  using Spy = std::function<void(const detail::Call&)>;

  explicit SpiedSort(Spy spy) {
    kernel_.call = [sort = kernel_.call, spy = std::move(spy)](const detail::Call& call) {
      spy(call);
      sort(call);
    };
  }

  Outcome time(const std::string& family, std::size_t n, int round = 1, int threads = 1) {
    const Problem problem{
        "sort", {Dtype::f32}, operation_named("sort").settings({0, 0}), family, n};
    return Workbench(open_device)
        .work_on({.job = Job::time,
                  .subject = {problem, &kernel_, {Ftz::off, threads}},
                  .budget = {.samples = 5},
                  .round = round,
                  .limit = 1})
        .outcome.value();
  }

 private:
  Kernel kernel_ = kernel_named("sort", "radix", {Dtype::f32});
};

// In order, without a rehearsal's repeat of the one before.
std::vector<Bytes> inputs_met(const std::string& family, int round, int threads) {
  std::vector<Bytes> met;
  SpiedSort sort([&](const detail::Call& call) {
    add_once(met, Bytes(call.inputs[0].begin(), call.inputs[0].end()));
  });
  EXPECT_TRUE(sort.time(family, 20'000, round, threads).timing());
  met.resize(6);
  return met;
}

TEST(TimedCalls, FollowFromTheSeedAndAreSharedByNoOtherRoundOrCase) {
  const std::vector<Bytes> met = inputs_met("normal", 1, 1);
  EXPECT_TRUE(met == inputs_met("normal", 1, 1));
  std::set<Bytes> all(met.begin(), met.end());
  for (const auto& [round, threads] : {std::pair{2, 1}, {1, 2}}) {
    const std::vector<Bytes> others = inputs_met("normal", round, threads);
    all.insert(others.begin(), others.end());
  }
  // The first, which is not timed, is the problem's own.
  EXPECT_EQ(all.size(), 1 + 3 * 5);
}

TEST(TimedCalls, KeepTheirFamilysCharacter) {
  for (const Bytes& input : inputs_met("sorted", 1, 1)) {
    const ArrayView x(Dtype::f32, input);
    EXPECT_EQ(x.size(), 20'000);
    EXPECT_TRUE(sorted_values(x, {}).bytes == input);
  }
}

TEST(Batches, HaveEachCallJudgedAndGuarded) {
  const Operation& operation = operation_named("neg");
  std::vector<Task> tasks;
  std::vector<const Task*> batch;
  tasks.reserve(5);
  batch.reserve(5);
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    batch.push_back(&tasks.emplace_back(
        operation, operation.generate_instance({"neg", {Dtype::f32}, {}, "bits", 64, seed})));
  }
  const auto device = open_device({});
  // What happens if the third call changes this byte of its output.
  const auto spoiling = [&](std::optional<std::size_t> byte) {
    Kernel kernel = kernel_named("neg", "simd", {Dtype::f32});
    kernel.call = [&, negate = kernel.call](const detail::Call& call) {
      negate(call);
      if (byte && same_bytes(call.inputs[0], tasks[2].operands()[0].values.bytes())) {
        *(call.outputs[0].data() + *byte) ^= std::byte{1};
      }
    };
    Gate gate(*device);
    gate.select(kernel, {});
    gate.load(batch);
    return gate.attempt(Purpose::sample);
  };
  EXPECT_TRUE(spoiling(std::nullopt).passed);
  const Verdict wrong = spoiling(40);
  EXPECT_EQ(wrong.call, 2);
  EXPECT_EQ(wrong.failed.value().counterexample.value().index, 10);
  EXPECT_EQ(spoiling(256).failed.value().damage, "wrote past the end of the output, at byte +0");
}

// The CPU, with a kernel that finishes between the clock and the judge: the luckiest stray thread.
class LateDevice final : public Device {
 public:
  explicit LateDevice(double late_share) : late_share_(late_share) {}

  [[nodiscard]] DeviceInfo describe() const override { return {}; }
  [[nodiscard]] std::uint64_t available_bytes() override { return 0; }
  std::unique_ptr<Memory> allocate(std::size_t bytes) override { return cpu_->allocate(bytes); }
  Elapsed run(const detail::ErasedKernel& kernel, const Batch& batch, const Mode& mode) override {
    const auto all_but_a_stretch = [&](const detail::Call& call) {
      kernel(call);
      const std::span<std::byte> out = call.outputs[0];
      const auto late = static_cast<std::size_t>(late_share_ * static_cast<double>(out.size()));
      std::memset(&out[random_.below(out.size() - late)], 0, late);
    };
    Elapsed elapsed = cpu_->run(all_but_a_stretch, batch, mode);
    kernel(batch.calls.front());
    return elapsed;
  }
  bool proves(const Mode& /*mode*/) override { return true; }
  [[nodiscard]] std::vector<detail::ErasedKernel> limit_loops() const override { return {}; }

 private:
  double late_share_;
  Random random_{3};
  std::unique_ptr<Device> cpu_ = open_device({});
};

TEST(WatchedLines, AlwaysShowAStretchOfOneThirtiethThatWasWrittenLate) {
  const Operation& operation = operation_named("neg");
  for (const std::size_t n : {100U, 1000U, 1030U, 100'000U}) {
    const Task task(operation, operation.generate_instance({"neg", {Dtype::f32}, {}, "bits", n}));
    LateDevice device(1.0 / 30);
    Gate gate(device);
    gate.load(task, {.outputs = {n % 7}});
    for (int trial = 0; trial < 50; ++trial) {
      gate.select(kernel_named("neg", "simd", {Dtype::f32}), {});
      EXPECT_EQ(gate.attempt().failed.value_or(Failed{}).text(),
                "went on writing its output after its call had returned");
    }
  }
}

class LinearChecks : public EachFloat {};
INSTANTIATE_TEST_SUITE_P(Each, LinearChecks, testing::ValuesIn(kFloatTypes), dtype_label);

TEST_P(LinearChecks, AgreeWithTheJudges) {
  for (int trial = 0; trial < 400; ++trial) {
    // Now and then the change is where two blocks meet.
    const std::size_t n = trial % 100 == 0 ? kBlockLength + 1 : 2 + random_.below(30);
    const Array x = Array::generate(dtype_, n, [&](std::size_t) { return any_bits(); });
    const Ordering ordering{static_cast<Order>(random_.below(2)),
                            static_cast<Direction>(random_.below(2))};
    const std::size_t at = n > kBlockLength ? n - 1 : 1 + random_.below(n - 1);
    const auto agree = [&](const Judge& judge, auto check) {
      const Array right = judge.reference();
      const ArrayView r = right.view();
      EXPECT_TRUE(check(x.view(), r, ordering));
      for (const auto& [before, here] : {std::pair{r[at], r[at - 1]},
                                         {r[at], r[at]},
                                         {r[at - 1], r[at] ^ 1},
                                         {r[at - 1], r[at] + n}}) {
        const Array output =
            Array::generate(right.dtype, n, [&, pair = std::array{before, here}](std::size_t i) {
              return i + 1 - at < 2 ? pair[i + 1 - at] : r[i];
            });
        EXPECT_EQ(check(x.view(), output.view(), ordering),
                  judge.judge(output.view(), Ftz::off).mismatches == 0);
      }
    };
    agree(*make_sort_judge({"x", x.view()}, ordering), is_sort_of);
    agree(*make_argsort_judge({"x", x.view()}, ordering), is_argsort_of);
  }
}

}  // namespace
}  // namespace ulpgate
