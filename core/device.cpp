#include "core/device.h"

#include <map>

namespace ulpgate {
namespace {

std::map<DeviceKind, Backend>& backends() {
  static std::map<DeviceKind, Backend> by_kind;
  return by_kind;
}

Backend backend_of(DeviceKind kind) {
  const auto found = backends().find(kind);
  if (found == backends().end()) throw DeviceUnavailable("this build was made without CUDA");
  return found->second;
}

}  // namespace

BackendRegistration::BackendRegistration(DeviceKind kind, Backend backend) {
  backends()[kind] = backend;
}

int count_devices(DeviceKind kind) { return backend_of(kind).count(); }

std::unique_ptr<Device> open_device(DeviceId id) {
  if (id.index >= count_devices(id.kind)) throw DeviceUnavailable("there is no such device");
  return backend_of(id.kind).open(id.index);
}

}  // namespace ulpgate
