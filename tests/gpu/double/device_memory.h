// The double's device memory.
#pragma once

#include <cstddef>

namespace ulpgate::gpu_double {

bool is_on_device(const void* start, std::size_t bytes);

// While one lives, device memory can be touched even under DOUBLE_FENCE.
class DeviceAccess {
 public:
  DeviceAccess();
  ~DeviceAccess();
  DeviceAccess(const DeviceAccess&) = delete;
  DeviceAccess& operator=(const DeviceAccess&) = delete;
};

}  // namespace ulpgate::gpu_double
