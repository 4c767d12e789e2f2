#include "impl_gpu/device/cold_timer.h"

#include <algorithm>

namespace ulpgate::gpu {
namespace {

// Far longer than enqueueing takes, and far shorter than a display's watchdog allows.
constexpr std::uint64_t kLongestHoldNs = 250'000'000;

}  // namespace

ColdTimer::ColdTimer(cudaStream_t stream, std::size_t l2_bytes)
    : stream_(stream), l2_bytes_(l2_bytes), l2_filler_(allocate_on_device(l2_bytes)) {}

void ColdTimer::start(const detail::ErasedKernel& kernel, const detail::Call& call) {
  hold_->released = 0;
  hold_->timed_out = 0;
  const bool holds = !synchronising_.contains(&kernel);
  if (holds) {
    move_inputs(call, Move::out);
    check(cudaStreamSynchronize(stream_), "setting the inputs aside");
    launch_hold(hold_.on_device(), kLongestHoldNs, stream_);
    for (const std::span<std::byte> output : call.outputs) poison(output);
    poison(call.context.scratch);
    move_inputs(call, Move::back);
  }
  check(cudaMemsetAsync(l2_filler_.get(), 0, l2_bytes_, stream_), "overwriting L2");
  check(cudaEventRecord(start_.get(), stream_), "recording an event");
  // With no hold, the clock must be running before the kernel's host code is.
  if (!holds) check(cudaStreamSynchronize(stream_), "overwriting L2");
}

void ColdTimer::stop() { check(cudaEventRecord(stop_.get(), stream_), "recording an event"); }

Elapsed ColdTimer::read(const detail::ErasedKernel& kernel) {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "reading the events");
  // With no work between them, two events can have one time, and rates divide by this.
  Elapsed elapsed{.seconds = std::max(1e-3 * milliseconds, 1e-9)};
  if (hold_->timed_out != 0) synchronising_.insert(&kernel);
  if (synchronising_.contains(&kernel)) {
    elapsed.remark = "it waits for the GPU inside its call, so its time includes launch latency";
  }
  return elapsed;
}

void ColdTimer::move_inputs(const detail::Call& call, Move move) {
  std::size_t bytes = 0;
  for (const auto input : call.inputs) bytes += input.size();
  if (bytes != stash_bytes_) {
    stash_.reset();
    if (bytes > 0) stash_ = allocate_on_device(bytes);
    stash_bytes_ = bytes;
  }
  std::byte* stashed = stash_.get();
  for (const auto input : call.inputs) {
    if (input.empty()) continue;
    auto* const own = const_cast<std::byte*>(input.data());
    check(cudaMemcpyAsync(move == Move::out ? stashed : own, move == Move::out ? own : stashed,
                          input.size(), cudaMemcpyDeviceToDevice, stream_),
          "moving an input");
    if (move == Move::out) poison({own, input.size()});
    stashed += input.size();
  }
}

void ColdTimer::poison(std::span<std::byte> buffer) {
  if (buffer.empty()) return;
  check(cudaMemsetAsync(buffer.data(), 0xa5, buffer.size(), stream_), "poisoning device memory");
}

}  // namespace ulpgate::gpu
