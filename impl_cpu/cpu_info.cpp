#include "impl_cpu/cpu_info.h"

#include <fmt/format.h>
#include <hwy/highway.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/version.h>

#include <fstream>
#include <map>

#include "core/text.h"
#include "impl_cpu/isa.h"
#include "impl_cpu/sleef.h"

namespace ulpgate::cpu {
namespace {

std::string cpu_name() {
  std::map<std::string, std::string> fields;
  std::ifstream info("/proc/cpuinfo");
  // The first blank line ends the first processor.
  for (std::string line; std::getline(info, line) && !line.empty();) {
    const std::size_t colon = line.find(':');
    fields.emplace(trim(line.substr(0, colon)), trim(line.substr(colon + 1)));
  }
  const std::string& name = fields["model name"];
  if (name.empty()) {
    return fmt::format("CPU implementer {} part {}", fields["CPU implementer"], fields["CPU part"]);
  }
  // Hypervisors give many generations one name, such as "AMD EPYC".
  if (name.find_first_of("0123456789") == std::string::npos) {
    return fmt::format("{} family {} model {}", name, fields["cpu family"], fields["model"]);
  }
  return name;
}

}  // namespace

DeviceInfo describe_cpu() {
  const std::string sleef = sleef_version();
  return {.hardware = cpu_name(),
          .isa = highway_target_name(),
          .libraries = fmt::format("oneTBB {}.{}; Highway {}.{}.{}; Eigen {}{}", TBB_VERSION_MAJOR,
                                   TBB_VERSION_MINOR, HWY_MAJOR, HWY_MINOR, HWY_PATCH,
                                   ULPGATE_EIGEN_VERSION, sleef.empty() ? "" : "; SLEEF " + sleef),
          .threads = tbb::info::default_concurrency(),
          .isas = usable_targets()};
}

}  // namespace ulpgate::cpu
