#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <chrono>
#include <optional>
#include <thread>

#include "core/device.h"
#include "core/float_mode.h"
#include "core/host_memory.h"
#include "impl_cpu/cpu_info.h"
#include "impl_cpu/isa.h"
#include "impl_cpu/limit_loops.h"
#include "impl_cpu/mapped_memory.h"
#include "impl_cpu/parallel.h"

namespace ulpgate::cpu {
namespace {

using Clock = std::chrono::steady_clock;

class FloatModeScope {
 public:
  explicit FloatModeScope(Ftz ftz) { set_float_mode(ftz); }
  // The harness and its references always run with FTZ off.
  ~FloatModeScope() { set_float_mode(Ftz::off); }
  FloatModeScope(const FloatModeScope&) = delete;
  FloatModeScope& operator=(const FloatModeScope&) = delete;
};

class CpuDevice final : public Device {
 public:
  [[nodiscard]] DeviceInfo describe() const override { return describe_cpu(); }
  [[nodiscard]] std::uint64_t available_bytes() override { return available_host_bytes(); }

  std::unique_ptr<Memory> allocate(std::size_t bytes) override {
    return std::make_unique<MappedMemory>(bytes);
  }

  void use_isa(const std::string& isa) override { use_target(isa); }

  Elapsed run(const detail::ErasedKernel& kernel, const detail::Call& call, const Mode& mode,
              Pace pace) override {
    ChunkModeWatch watch(mode.ftz);
    std::chrono::duration<double> elapsed{};
    in_mode(mode, [&] {
      const Clock::time_point start = Clock::now();
      for (std::uint64_t i = 0; i < pace.repeats; ++i) kernel(call);
      elapsed = Clock::now() - start;
      watch.check_this_thread();
    });
    return {elapsed.count(), watch.held()};
  }

  [[nodiscard]] bool samples_are_cold() const override { return false; }

  bool proves(const Mode& mode) override {
    const Clock::time_point deadline = Clock::now() + std::chrono::seconds(20);
    std::atomic<int> arrived = 0;
    std::atomic<bool> all_met = true;
    std::atomic<bool> all_in_mode = true;
    // No task ends until all have begun, so each is on a thread of its own.
    const auto canary = [&](int /*task*/) {
      if (!arithmetic_shows(mode.ftz)) all_in_mode = false;
      ++arrived;
      while (arrived < mode.threads && all_met) {
        if (Clock::now() > deadline) all_met = false;
        std::this_thread::yield();
      }
    };
    in_mode(mode, [&] { tbb::parallel_for(0, mode.threads, canary, tbb::simple_partitioner{}); });
    if (!all_met)
      throw std::runtime_error(fmt::format("TBB did not start {} threads", mode.threads));
    return all_in_mode;
  }

  [[nodiscard]] std::vector<detail::ErasedKernel> limit_loops() const override {
    return cpu::limit_loops();
  }

 private:
  // An arena imposes on its threads the floating-point mode that it was created in, so a change of
  // mode needs a new one.
  template <class Work>
  void in_mode(const Mode& mode, const Work& work) {
    const FloatModeScope scope(mode.ftz);
    if (!arena_ || mode.ftz != arena_mode_.ftz || mode.threads != arena_mode_.threads) {
      arena_.reset();
      allow_threads(mode.threads);
      arena_.emplace(mode.threads).initialize();
      arena_mode_ = mode;
    }
    arena_->execute(work);
  }

  // Left alone, TBB starts no more threads than there are cores.
  void allow_threads(int threads) {
    constexpr auto kLimit = tbb::global_control::max_allowed_parallelism;
    const auto wanted = static_cast<std::size_t>(threads);
    if (wanted > tbb::global_control::active_value(kLimit)) thread_limit_.emplace(kLimit, wanted);
  }

  std::optional<tbb::global_control> thread_limit_;
  std::optional<tbb::task_arena> arena_;
  Mode arena_mode_;
};

std::unique_ptr<Device> open_cpu(int /*index*/) { return std::make_unique<CpuDevice>(); }

const BackendRegistration registration{DeviceKind::cpu, {[] { return 1; }, open_cpu}};

}  // namespace
}  // namespace ulpgate::cpu
