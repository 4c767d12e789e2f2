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
  // Which GPU. It is no part of the name, which joins the same case on different cards.
  int gpu = 0;

  [[nodiscard]] DeviceId device() const { return {kernel->options.device, gpu}; }
  [[nodiscard]] bool on_cpu() const { return kernel->options.device == DeviceKind::cpu; }
  [[nodiscard]] bool is_excused_by_its_bound() const {
    return kernel->caveat_in(mode.ftz).empty() && kernel->is_looser_than(problem);
  }
  // Empty where none applies.
  [[nodiscard]] std::string_view caveat() const {
    return is_excused_by_its_bound() ? kernel->looseness : kernel->caveat_in(mode.ftz);
  }
  // The same, for a fault that is more than wrong elements. Breaking a stated bound is one.
  [[nodiscard]] std::string_view caveat_for_damage() const {
    return kernel->options.is_built_in ? "" : kernel->caveat_in(mode.ftz);
  }
  // Neither built in, nor a framework's own function.
  [[nodiscard]] bool is_users() const;
  [[nodiscard]] std::string variant() const { return std::string(kernel->options.name); }
};

// The axes that follow the problem's in a case's name.
std::vector<Axis> solver_axes_of(const Case& c);
std::string name_of(const Case& c);

// cpu, gpu 0
std::string name_of(DeviceId device);

// The devices that can be used, and for each of the others, why not. Where there is no GPU at all,
// the reason is that of GPU 0.
struct Devices {
  std::map<DeviceId, DeviceInfo> usable{};
  std::map<DeviceId, std::string> unusable{};
};

// The instruction set that the case runs on, whether or not it was asked for by name.
std::string isa_of(const Case& c, const Devices& devices);

}  // namespace ulpgate
