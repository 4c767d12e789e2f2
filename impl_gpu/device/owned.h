// Owners of CUDA's resources.
#pragma once

#include <memory>

#include "core/activity.h"
#include "impl_gpu/cuda_check.h"

namespace ulpgate::gpu {

template <auto kRelease>
struct Releaser {
  template <class T>
  void operator()(T* resource) const {
    check_cleanup(kRelease(resource), "releasing a resource");
  }
};

using OwnedStream = std::unique_ptr<CUstream_st, Releaser<cudaStreamDestroy>>;
using OwnedEvent = std::unique_ptr<CUevent_st, Releaser<cudaEventDestroy>>;
using DeviceBytes = std::unique_ptr<std::byte, Releaser<cudaFree>>;

// A blocking stream, so that work sent to the default stream by mistake is still timed.
inline OwnedStream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream), "creating a stream");
  return OwnedStream(stream);
}

inline OwnedEvent make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "creating an event");
  return OwnedEvent(event);
}

inline DeviceBytes allocate_on_device(std::size_t bytes) {
  void* start = nullptr;
  const cudaError_t status = cudaMalloc(&start, bytes);
  if (status == cudaErrorMemoryAllocation)
    throw Shortage("too little device memory: the card ran out");
  check(status, "allocating device memory");
  return DeviceBytes(static_cast<std::byte*>(start));
}

// One object in host memory that kernels can read and write while they run.
template <class T>
class Mapped {
 public:
  Mapped() {
    void* start = nullptr;
    check(cudaHostAlloc(&start, sizeof(T), cudaHostAllocMapped), "allocating mapped memory");
    host_.reset(static_cast<T*>(start));
    check(cudaHostGetDevicePointer(&device_, start, 0), "mapping host memory");
  }

  T* operator->() const { return host_.get(); }
  [[nodiscard]] T* on_device() const { return static_cast<T*>(device_); }

 private:
  std::unique_ptr<T, Releaser<cudaFreeHost>> host_;
  void* device_ = nullptr;
};

}  // namespace ulpgate::gpu
