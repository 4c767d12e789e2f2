#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <chrono>
#include <numeric>
#include <optional>

#include "core/device.h"
#include "core/float_scope.h"
#include "core/guest.h"
#include "core/host_memory.h"
#include "core/host_threads.h"
#include "impl_cpu/caches.h"
#include "impl_cpu/cpu_info.h"
#include "impl_cpu/every_thread.h"
#include "impl_cpu/isa.h"
#include "impl_cpu/limit_loops.h"
#include "impl_cpu/mapped_memory.h"
#include "impl_cpu/parallel.h"
#include "impl_cpu/warm_up.h"

namespace ulpgate::cpu {
namespace {

using Clock = std::chrono::steady_clock;

// In seconds. Fetching a kernel's code again takes about a microsecond, which a longer call hides.
constexpr double kLongestRehearsal = 100e-6;

[[gnu::noinline]] double seconds_of(const detail::ErasedKernel& kernel,
                                    std::span<const detail::Call> calls) {
  // The first reading fetches the clock's own code and data, and the fence lets stores drain.
  Clock::now();
  std::atomic_thread_fence(std::memory_order_seq_cst);
  const Clock::time_point start = Clock::now();
  for (const detail::Call& call : calls) kernel(call);
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// The mean of the middle half, since a clock may move in steps of a third of this.
double seconds_of_no_call() {
  static const double seconds = [] {
    std::array<double, 256> readings{};
    for (double& reading : readings) reading = seconds_of({}, {});
    std::sort(readings.begin(), readings.end());
    return std::accumulate(readings.begin() + 64, readings.end() - 64, 0.0) / 128;
  }();
  return seconds;
}

class CpuDevice final : public Device {
 public:
  [[nodiscard]] DeviceInfo describe() const override { return describe_cpu(); }
  [[nodiscard]] std::uint64_t available_bytes() override { return available_host_bytes(); }

  std::unique_ptr<Memory> allocate(std::size_t bytes) override {
    return std::make_unique<MappedMemory>(bytes);
  }

  void use_isa(const std::string& isa) override { use_target(isa); }

  Elapsed run(const detail::ErasedKernel& kernel, const Batch& batch, const Mode& mode) override {
    Elapsed elapsed{.watched = std::vector<std::byte>(kMostWatched * kWatchedBytes)};
    ChunkModeWatch watch(mode.ftz);
    std::optional<CoreMeter> meter;
    double rehearsed = 0;
    const auto time = [&](std::span<const detail::Call> calls) {
      return run_users_code(batch.doing, [&] { return seconds_of(kernel, calls); });
    };
    const auto prepare = [&](const detail::Call& call) {
      if (batch.guest != nullptr) run_users_code(batch.doing, [&] { batch.guest->prepare(call); });
    };
    in_mode(mode, [&] {
      if (const Staging* staging = batch.staging) {
        // TBB's threads, once woken, would take the cores from a kernel's own.
        const int threads = has_threads_of_its_own_ || batch.guest != nullptr ? 1 : mode.threads;
        wake_cores(batch.calls, threads, Clock::now() - last_return_);
        meter.emplace(known_threads_);
        if (last_seconds_ < kLongestRehearsal) {
          prepare(staging->rehearsal);
          rehearsed = time({&staging->rehearsal, 1});
        }
        prepare(batch.calls.front());
        staging->poison();
        if (threads > 1) on_every_thread(threads, [&] { watch.check_this_thread(); });
        fill_caches(batch, threads);
      } else {
        prepare(batch.calls.front());
      }
      elapsed.seconds = time(batch.calls);
      std::byte* copy = elapsed.watched.data();
      for (const std::byte* line : batch.watched()) copy = std::copy_n(line, kWatchedBytes, copy);
      watch.check_this_thread();
    });
    last_return_ = Clock::now();
    last_seconds_ = elapsed.seconds;
    if (meter) {
      const auto [excess, strangers] = meter->read(mode.threads);
      const double in_calls = rehearsed + elapsed.seconds;
      elapsed.extra_cores =
          std::min<double>(excess / in_calls, tbb::info::default_concurrency() - mode.threads);
      has_threads_of_its_own_ = strangers > std::max(0.1 * in_calls, 5e-6);
      elapsed.seconds = std::max(elapsed.seconds - seconds_of_no_call(), 1e-9);
    }
    elapsed.mode_held = watch.held();
    return elapsed;
  }

  // As many as fit, with room to spare, the smallest cache that holds most of one.
  [[nodiscard]] std::size_t longest_batch(std::size_t bytes) const override {
    for (const std::size_t cache : data_caches()) {
      if (bytes < 2 * cache) return std::max<std::size_t>(cache * 3 / 4 / bytes, 1);
    }
    return 1;
  }

  bool proves(const Mode& mode) override {
    const Activity activity(Doing::starting_threads);
    std::atomic<bool> all_in_mode = true;
    try {
      in_mode(mode, [&] {
        on_every_thread(mode.threads, [&] {
          if (!arithmetic_shows(mode.ftz)) all_in_mode = false;
        });
      });
    } catch (const std::runtime_error& error) {
      throw Shortage(fmt::format("cannot start {} threads: {}", mode.threads, error.what()));
    }
    known_threads_ = thread_ids();
    has_threads_of_its_own_ = false;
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
  // As of the last canary, which comes before a kernel's first call.
  std::vector<int> known_threads_;
  // Of the last call or sample.
  bool has_threads_of_its_own_ = false;
  Clock::time_point last_return_;
  double last_seconds_ = 0;
};

std::unique_ptr<Device> open_cpu(int /*index*/) { return std::make_unique<CpuDevice>(); }

const BackendRegistration registration{DeviceKind::cpu, {[] { return 1; }, open_cpu}};

}  // namespace
}  // namespace ulpgate::cpu
