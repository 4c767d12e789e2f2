#include "impl_gpu/device/cold_timer.h"

#include <algorithm>

namespace ulpgate::gpu {
namespace {

// Far longer than enqueueing takes, and far shorter than a display's watchdog allows.
constexpr std::uint64_t kLongestHoldNs = 250'000'000;

}  // namespace

ColdTimer::ColdTimer(cudaStream_t stream, std::size_t l2_bytes)
    : stream_(stream), l2_bytes_(l2_bytes), l2_filler_(allocate_on_device(l2_bytes)) {}

Elapsed ColdTimer::time(const detail::ErasedKernel& kernel, const detail::Call& call) {
  if (!synchronising_.contains(&kernel)) {
    const double seconds = seconds_of(kernel, call, true);
    if (hold_->timed_out == 0) return {.seconds = seconds};
    synchronising_.insert(&kernel);
  }
  return {.seconds = seconds_of(kernel, call, false),
          .remark = "it waits for the GPU inside its call, so its time includes launch latency"};
}

double ColdTimer::seconds_of(const detail::ErasedKernel& kernel, const detail::Call& call,
                             bool held) {
  check(cudaMemsetAsync(l2_filler_.get(), 0, l2_bytes_, stream_), "overwriting L2");
  hold_->released = 0;
  hold_->timed_out = 0;
  // If something below throws, the hold ends by its time-out.
  if (held) launch_hold(hold_.on_device(), kLongestHoldNs, stream_);
  check(cudaEventRecord(start_.get(), stream_), "recording an event");
  kernel(call);
  check(cudaGetLastError(), "launching the kernel");
  check(cudaEventRecord(stop_.get(), stream_), "recording an event");
  hold_->released = 1;
  check(cudaStreamSynchronize(stream_), "running the kernel");

  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "reading the events");
  // With no work between them, two events can have one time, and rates divide by this.
  return std::max(1e-3 * milliseconds, 1e-9);
}

}  // namespace ulpgate::gpu
