#include "impl_gpu/device/cold_timer.h"

#include <algorithm>

namespace ulpgate::gpu {
namespace {

// Far longer than enqueueing takes, and far shorter than a display's watchdog allows.
constexpr std::uint64_t kLongestHoldNs = 250'000'000;

void copy_on(cudaStream_t stream, std::span<const std::byte> from, const std::byte* to,
             cudaMemcpyKind kind) {
  if (from.empty()) return;
  check(cudaMemcpyAsync(const_cast<std::byte*>(to), from.data(), from.size(), kind, stream),
        "copying an input");
}

}  // namespace

ColdTimer::ColdTimer(cudaStream_t stream, std::size_t l2_bytes)
    : stream_(stream), l2_bytes_(l2_bytes), l2_filler_(allocate_on_device(l2_bytes)) {}

// On the card, since a copy from pageable memory would wait for the held stream.
void ColdTimer::stash(const detail::Call& call, const Staging& staging) {
  const Inputs& sources = staging.sources.front();
  std::size_t bytes = 0;
  for (const auto source : sources) bytes += source.size();
  if (bytes != stash_bytes_) {
    stash_.reset();
    if (bytes > 0) stash_ = allocate_on_device(bytes);
    stash_bytes_ = bytes;
  }
  const std::byte* to = stash_.get();
  for (const auto source : sources) {
    copy_on(stream_, source, to, cudaMemcpyHostToDevice);
    to += source.size();
  }
  for (const auto input : call.inputs) {
    if (input.empty()) continue;
    check(cudaMemsetAsync(const_cast<std::byte*>(input.data()), 0, input.size(), stream_),
          "clearing an input");
  }
  check(cudaStreamSynchronize(stream_), "copying to the device");
}

void ColdTimer::start(const detail::ErasedKernel& kernel, const detail::Call& call,
                      const Staging& staging) {
  hold_->released = 0;
  hold_->timed_out = 0;
  const bool holds = !synchronising_.contains(&kernel);
  if (holds) launch_hold(hold_.on_device(), kLongestHoldNs, stream_);
  staging.poison();
  const std::byte* stashed = stash_.get();
  for (const auto input : call.inputs) {
    copy_on(stream_, {stashed, input.size()}, input.data(), cudaMemcpyDeviceToDevice);
    stashed += input.size();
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

}  // namespace ulpgate::gpu
