#include "impl_cpu/caches.h"

#include <algorithm>
#include <fstream>
#include <string>

namespace ulpgate::cpu {
namespace {

// Not sysconf, which on AMD adds up caches that no one core can reach.
std::vector<std::size_t> read_data_caches() {
  std::vector<std::size_t> sizes;
  for (int index = 0; index < 8; ++index) {
    const std::string folder = "/sys/devices/system/cpu/cpu0/cache/index" + std::to_string(index);
    std::string type;
    std::size_t kibibytes = 0;
    std::ifstream(folder + "/type") >> type;
    std::ifstream(folder + "/size") >> kibibytes;
    if (kibibytes > 0 && type != "Instruction") sizes.push_back(kibibytes << 10);
  }
  if (sizes.empty()) return {std::size_t{32} << 10, std::size_t{1} << 20, std::size_t{32} << 20};
  std::sort(sizes.begin(), sizes.end());
  return sizes;
}

}  // namespace

const std::vector<std::size_t>& data_caches() {
  static const std::vector<std::size_t> sizes = read_data_caches();
  return sizes;
}

}  // namespace ulpgate::cpu
