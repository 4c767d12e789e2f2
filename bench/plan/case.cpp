#include "bench/plan/case.h"

#include <fmt/format.h>

#include "core/guest.h"
#include "core/text.h"

namespace ulpgate {

bool Case::is_users() const {
  return kernel->guest ? !kernel->guest->commit.empty() : !kernel->options.is_built_in;
}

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

std::string name_of(const Case& c) { return name_of(c.problem) + name_of(solver_axes_of(c)); }

std::string isa_of(const Case& c, const Devices& devices) {
  return c.mode.isa.empty() ? devices.usable.at(c.device()).isa : upper_case(c.mode.isa);
}

}  // namespace ulpgate
