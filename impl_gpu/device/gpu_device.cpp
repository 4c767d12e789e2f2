#include <chrono>

#include "core/guest.h"
#include "impl_gpu/canary.h"
#include "impl_gpu/device/card.h"
#include "impl_gpu/device/cold_timer.h"
#include "impl_gpu/device/gpu_memory.h"
#include "impl_gpu/device/warmer.h"

namespace ulpgate::gpu {
namespace {

class GpuDevice final : public Device {
 public:
  explicit GpuDevice(int index) : card_(index) {}

  [[nodiscard]] DeviceId id() const override { return {DeviceKind::gpu, card_.index()}; }
  [[nodiscard]] DeviceInfo describe() const override { return card_.describe(); }

  [[nodiscard]] std::uint64_t available_bytes() override {
    use();
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "asking for the free memory");
    return free;
  }

  std::unique_ptr<Memory> allocate(std::size_t bytes) override {
    return std::make_unique<GpuMemory>(bytes, use().stream.get());
  }

  std::span<const std::byte> fetch(std::span<const std::byte> bytes) override {
    return bytes.empty() ? bytes : copy_to_host(bytes, fetched_, use().stream.get());
  }

  // The mode is not set here: a kernel is compiled for one, and is only ever run in it.
  Elapsed run(const detail::ErasedKernel& kernel, const Batch& batch,
              const Mode& /*mode*/) override {
    Resources& resources = use();
    if (batch.guest != nullptr) prepare_guest(kernel, batch);
    if (batch.staging != nullptr) {
      resources.timer.stash(batch.calls.front(), *batch.staging);
      resources.warmer.bring_up_to_speed();
      resources.timer.start(kernel, batch.calls.front(), *batch.staging);
    }
    const auto start = std::chrono::steady_clock::now();
    for (detail::Call call : batch.calls) {
      call.context.stream = resources.stream.get();
      run_users_code(batch.doing, [&] { kernel(call); });
    }
    Lines watched;
    run_users_code(batch.doing, [&] {
      check(cudaGetLastError(), "launching the kernel");
      if (batch.staging != nullptr) resources.timer.stop();
      watched = batch.watched();
      launch_watch(watched, resources.watched.on_device(), resources.stream.get());
      resources.timer.release();
      // For every stream: what another writes from now on will differ from the watched lines.
      check(cudaDeviceSynchronize(), "running the kernel");
    });
    Elapsed elapsed{
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
    if (batch.staging != nullptr) {
      elapsed = resources.timer.read(kernel);
      elapsed.throttled = card_.is_throttled();
    }
    const auto seen = std::as_bytes(std::span(resources.watched->words));
    elapsed.watched.assign(seen.data(), seen.data() + watched.size() * kWatchedBytes);
    return elapsed;
  }

  [[nodiscard]] bool is_remote() const override { return true; }

  bool proves(const Mode& mode) override {
    const Resources& resources = use();
    const bool on = mode.ftz == Ftz::on;
    resources.flushing->operands = !on;
    resources.flushing->results = !on;
    (on ? ftz_on::launch_canary : ftz_off::launch_canary)(resources.flushing.on_device(),
                                                          resources.stream.get());
    check(cudaStreamSynchronize(resources.stream.get()), "running the canary");
    return resources.flushing->operands == on && resources.flushing->results == on;
  }

  [[nodiscard]] std::vector<detail::ErasedKernel> limit_loops() const override {
    return gpu::limit_loops();
  }

 private:
  struct Resources {
    explicit Resources(const Card& card)
        : timer(stream.get(), card.l2_bytes()), warmer(card, stream.get()) {}

    OwnedStream stream = make_stream();
    ColdTimer timer;
    Warmer warmer;
    Mapped<Flushing> flushing;
    Mapped<WatchedLines> watched;
  };

  // Makes this the current card, and starts using it the first time.
  Resources& use() {
    check(cudaSetDevice(card_.index()), "choosing the device");
    if (!resources_) resources_ = std::make_unique<Resources>(card_);
    return *resources_;
  }

  void prepare_guest(const detail::ErasedKernel& kernel, const Batch& batch) {
    detail::Call call = batch.calls.front();
    call.context.stream = resources_->stream.get();
    if (!batch.guest->follows_stream) {
      // Its own streams would not wait for the inputs.
      resources_->timer.never_hold(kernel);
      check(cudaStreamSynchronize(resources_->stream.get()), "copying to the device");
    }
    run_users_code(batch.doing, [&] { batch.guest->prepare(call); });
  }

  Card card_;
  std::vector<std::byte> fetched_;
  std::unique_ptr<Resources> resources_;
};

std::unique_ptr<Device> open_gpu(int index) { return std::make_unique<GpuDevice>(index); }

const BackendRegistration registration{DeviceKind::gpu, {count_cards, open_gpu}};

}  // namespace
}  // namespace ulpgate::gpu
