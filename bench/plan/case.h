#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/device.h"
#include "core/variant_registry.h"

namespace ulpgate {

// A problem, and who solves it how.
struct Case {
  Problem problem{};
  const Kernel* kernel = nullptr;
  Mode mode{};
  // Asked for as `all`, a name that joins machines with different numbers of cores.
  bool all_threads = false;

  [[nodiscard]] DeviceKind device() const { return kernel->options.device; }
  [[nodiscard]] std::string variant() const { return std::string(kernel->options.name); }
};

// The axes that follow the problem's in a case's name.
std::vector<Axis> solver_axes_of(const Case& c);
std::string name_of(const Case& c);

// The devices that can be used, and for each of the others, why not.
struct Devices {
  std::map<DeviceKind, DeviceInfo> usable{};
  std::map<DeviceKind, std::string> unusable{};
};

}  // namespace ulpgate
