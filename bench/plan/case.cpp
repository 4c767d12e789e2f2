#include "bench/plan/case.h"

#include <fmt/format.h>

namespace ulpgate {

std::vector<Axis> solver_axes_of(const Case& c) {
  std::vector<Axis> axes{{"variant", c.variant()}, {"device", name_of(c.device().kind)}};
  if (c.on_cpu()) {
    axes.emplace_back("threads", c.all_threads ? "all" : std::to_string(c.mode.threads));
  }
  axes.emplace_back("ftz", name_of(c.mode.ftz));
  if (!c.mode.isa.empty()) axes.emplace_back("isa", c.mode.isa);
  return axes;
}

std::string name_of(DeviceId device) {
  return device.kind == DeviceKind::cpu ? "cpu" : fmt::format("gpu {}", device.index);
}

std::string name_of(const Case& c) {
  std::string name = name_of(c.problem);
  for (const auto& [axis, value] : solver_axes_of(c)) name += fmt::format("/{}:{}", axis, value);
  return name;
}

}  // namespace ulpgate
