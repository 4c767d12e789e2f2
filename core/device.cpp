#include "core/device.h"

#include <map>

namespace ulpgate {
namespace {

std::map<DeviceKind, std::function<std::unique_ptr<Device>()>>& openers() {
  static std::map<DeviceKind, std::function<std::unique_ptr<Device>()>> by_kind;
  return by_kind;
}

}  // namespace

DeviceRegistration::DeviceRegistration(DeviceKind kind,
                                       std::function<std::unique_ptr<Device>()> open) {
  openers()[kind] = std::move(open);
}

std::unique_ptr<Device> open_device(DeviceKind kind) {
  const auto found = openers().find(kind);
  if (found == openers().end()) throw DeviceUnavailable("this build has no kernels for one");
  return found->second();
}

}  // namespace ulpgate
