#pragma once

#include <vector>

#include "core/device.h"
#include "core/host_memory.h"
#include "impl_gpu/device/owned.h"

namespace ulpgate::gpu {

// `copy` grows as needed.
inline std::span<const std::byte> copy_to_host(std::span<const std::byte> from,
                                               std::vector<std::byte>& copy, cudaStream_t stream) {
  if (copy.size() < from.size()) copy = zeroed_bytes(from.size());
  check(cudaMemcpyAsync(copy.data(), from.data(), from.size(), cudaMemcpyDeviceToHost, stream),
        "copying from the device");
  check(cudaStreamSynchronize(stream), "copying from the device");
  return {copy.data(), from.size()};
}

// All its work is on the kernels' stream, and so in order with theirs.
class GpuMemory final : public Memory {
 public:
  GpuMemory(std::size_t bytes, cudaStream_t stream)
      : start_(allocate_on_device(bytes)), size_(bytes), stream_(stream) {}

  [[nodiscard]] std::span<std::byte> bytes() const override { return {start_.get(), size_}; }

  void fill(std::size_t offset, std::size_t count, std::byte value) override {
    check(cudaMemsetAsync(start_.get() + offset, std::to_integer<int>(value), count, stream_),
          "poisoning device memory");
  }

  // From pageable memory, the call returns only once it has no more need of the source.
  void write(std::size_t offset, std::span<const std::byte> from) override {
    if (from.empty()) return;
    check(cudaMemcpyAsync(start_.get() + offset, from.data(), from.size(), cudaMemcpyHostToDevice,
                          stream_),
          "copying to the device");
  }

  std::span<const std::byte> read(std::size_t offset, std::size_t count) override {
    return copy_to_host(bytes().subspan(offset, count), copy_, stream_);
  }

 private:
  DeviceBytes start_;
  std::size_t size_;
  cudaStream_t stream_;
  std::vector<std::byte> copy_;
};

}  // namespace ulpgate::gpu
