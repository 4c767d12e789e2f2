// The parts of the gate that planted kernels cannot reach: the device, and the types.
#include <oneapi/tbb/parallel_for.h>

#include <atomic>

#include "bench/exec/workbench.h"
#include "core/float_mode.h"
#include "core/usage_error.h"
#include "support.h"

namespace ulpgate {
namespace {

static_assert(!std::is_default_constructible_v<Passed>);
static_assert(!std::is_constructible_v<Passed, Findings>);
static_assert(!std::is_default_constructible_v<Outcome>);
static_assert(!std::is_constructible_v<Outcome, Status, std::string>);
static_assert(std::is_invocable_v<decltype(Outcome::timed), Passed, std::string, Timing>);
static_assert(!std::is_invocable_v<decltype(Outcome::timed), Failed, std::string, Timing>);

Elapsed call_once(Device& device, const detail::ErasedKernel& kernel, const detail::Call& call,
                  const Mode& mode) {
  return device.run(kernel, {.calls = {&call, 1}}, mode);
}

// The CPU, but the mode never reaches its threads.
class DeafDevice final : public Device {
 public:
  [[nodiscard]] DeviceInfo describe() const override { return cpu_->describe(); }
  [[nodiscard]] std::uint64_t available_bytes() override { return cpu_->available_bytes(); }
  std::unique_ptr<Memory> allocate(std::size_t bytes) override { return cpu_->allocate(bytes); }
  Elapsed run(const detail::ErasedKernel& kernel, const Batch& batch, const Mode& mode) override {
    return cpu_->run(kernel, batch, {Ftz::off, mode.threads});
  }
  bool proves(const Mode& mode) override {
    bool shown = false;
    call_once(
        *this, [&](const detail::Call&) { shown = arithmetic_shows(mode.ftz); }, {}, mode);
    return shown;
  }
  [[nodiscard]] std::vector<detail::ErasedKernel> limit_loops() const override {
    return cpu_->limit_loops();
  }

 private:
  std::unique_ptr<Device> cpu_ = open_device({});
};

TEST(Canary, StopsADeviceThatIgnoresTheMode) {
  Workbench workbench([](DeviceId) { return std::make_unique<DeafDevice>(); });
  Case c{{.op = "range", .input = "dyadic", .n = 1000},
         &kernel_named("range", "multiply", {Dtype::f32}),
         {Ftz::off, 2}};
  EXPECT_TRUE(workbench.work_on({Job::time, c, {.samples = 3}}).outcome->timing());

  c.mode.ftz = Ftz::on;
  for (const Job job : {Job::conform, Job::gate, Job::time}) {
    const Outcome outcome = workbench.work_on({job, c, {.samples = 3}}).outcome.value();
    EXPECT_EQ(outcome.status(), Status::mismatch);
    EXPECT_FALSE(outcome.timing());
    EXPECT_NE(outcome.detail().find("FTZ on"), std::string::npos);
  }
}

TEST(Canary, TellsTheModesApart) {
  for (const Ftz actual : {Ftz::on, Ftz::off}) {
    set_float_mode(actual);
    for (const Ftz asked : {Ftz::off, Ftz::on}) {
      EXPECT_EQ(arithmetic_shows(asked), asked == actual);
      EXPECT_EQ(float_mode_is(asked), asked == actual);
    }
  }
}

TEST(CpuDevice, TakesEveryChangeOfModeToTbbsThreads) {
  const auto device = open_device({});
  for (const Mode& mode : {Mode{Ftz::off, 2}, {Ftz::on, 2}, {Ftz::off, 2}, {Ftz::on, 5}}) {
    EXPECT_TRUE(device->proves(mode));
    std::atomic<int> in_mode = 0;
    const auto kernel = [&](const detail::Call&) {
      EXPECT_EQ(tbb::this_task_arena::max_concurrency(), mode.threads);
      tbb::parallel_for(0, 100'000, [&](int) { in_mode += arithmetic_shows(mode.ftz) ? 1 : 0; });
    };
    EXPECT_TRUE(call_once(*device, kernel, {}, mode).mode_held);
    EXPECT_EQ(in_mode, 100'000);
    EXPECT_TRUE(float_mode_is(Ftz::off));
  }
}

TEST(CpuDevice, LimitLoopsReadAndWriteEveryLine) {
  const auto device = open_device({});
  constexpr std::size_t kLength = 40'960;
  using Widths = std::vector<std::size_t>;
  // The bytes of each input and of each output, for an element. The last three have no fused loop.
  const std::vector<std::pair<Widths, Widths>> shapes{
      {{}, {4}},     {{4}, {4}}, {{8}, {4}},         {{4}, {1}},    {{8}, {1}},
      {{4}, {8}},    {{2}, {8}}, {{4, 4}, {4}},      {{8, 8}, {1}}, {{4, 4, 4}, {4}},
      {{4, 1}, {4}}, {{3}, {2}}, {{4, 4, 4}, {4, 1}}};
  for (const auto& [inputs, outputs] : shapes) {
    std::vector<std::unique_ptr<Memory>> memories;
    const auto buffer = [&](std::size_t width) {
      return memories.emplace_back(device->allocate(kLength * width))->bytes();
    };
    detail::Call call{.context = {.threads = 2}};
    for (std::size_t i = 0; i < inputs.size(); ++i) call.inputs[i] = buffer(inputs[i]);
    for (std::size_t i = 0; i < outputs.size(); ++i) call.outputs[i] = buffer(outputs[i]);
    for (const detail::ErasedKernel& loop : device->limit_loops()) {
      const auto output_over = [&](std::byte poison) {
        for (const auto out : call.outputs) std::fill(out.begin(), out.end(), poison);
        call_once(*device, loop, call, {Ftz::off, 2});
        std::vector<std::byte> all;
        for (const auto out : call.outputs) all.insert(all.end(), out.begin(), out.end());
        return all;
      };
      const auto output = output_over(std::byte{0xaa});
      EXPECT_TRUE(output == output_over(std::byte{0x55}));
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        for (std::size_t at = 0; at < call.inputs[i].size(); at += 15'013) {
          memories[i]->fill(at, 1, std::byte{1});
          EXPECT_FALSE(output == output_over(std::byte{0xaa})) << i << " at " << at;
          memories[i]->fill(at, 1, std::byte{0});
        }
      }
    }
  }
}

TEST(Outcome, CannotBeReadWithATimeThatDidNotPass) {
  EXPECT_TRUE(Outcome::from_cells({{"status", "pass"}, {"time_ns", "1.5"}}).timing());
  for (const char* status : {"mismatch", "error", "skipped"}) {
    EXPECT_THROW(Outcome::from_cells({{"status", status}, {"time_ns", "1.5"}}), UsageError);
  }
}

}  // namespace
}  // namespace ulpgate
