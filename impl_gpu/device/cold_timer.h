#pragma once

#include <set>

#include "core/device.h"
#include "impl_gpu/device/owned.h"
#include "impl_gpu/device/support.h"

namespace ulpgate::gpu {

// Times one call by CUDA events, with L2 overwritten first. The stream is held until the events and
// all the work are enqueued, so the time that the host takes to launch is not in between them.
// Another stream could work meanwhile, so the inputs arrive and the outputs are poisoned behind the
// hold.
class ColdTimer {
 public:
  ColdTimer(cudaStream_t stream, std::size_t l2_bytes);

  // Brings the call's inputs to the card, and clears the places that the kernel reads them from.
  void stash(const detail::Call& call, const Staging& staging);
  // The kernel must have run before: loading its code would wait for the held stream. If anything
  // throws before `release`, the hold ends by its time-out.
  void start(const detail::ErasedKernel& kernel, const detail::Call& call, const Staging& staging);
  void never_hold(const detail::ErasedKernel& kernel) { synchronising_.insert(&kernel); }
  void stop();
  void release() { hold_->released = 1; }
  // Once the stream has been waited for.
  Elapsed read(const detail::ErasedKernel& kernel);

 private:
  cudaStream_t stream_;
  std::size_t l2_bytes_;
  DeviceBytes l2_filler_;
  DeviceBytes stash_;
  std::size_t stash_bytes_ = 0;
  OwnedEvent start_ = make_event();
  OwnedEvent stop_ = make_event();
  Mapped<Hold> hold_;
  // Those that wait for the device inside their call, which a held stream would deadlock.
  std::set<const detail::ErasedKernel*> synchronising_;
};

}  // namespace ulpgate::gpu
