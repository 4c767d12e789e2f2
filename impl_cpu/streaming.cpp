#include "impl_cpu/streaming.h"

#include <fstream>
#include <string>

namespace ulpgate::cpu {
namespace {

// Not sysconf, which on AMD adds up caches that no one core can reach.
std::size_t largest_cache() {
  std::size_t largest = 0;
  for (int index = 0; index < 8; ++index) {
    std::size_t kibibytes = 0;
    std::ifstream("/sys/devices/system/cpu/cpu0/cache/index" + std::to_string(index) + "/size") >>
        kibibytes;
    largest = std::max(largest, kibibytes << 10);
  }
  constexpr std::size_t kUsual = std::size_t{32} << 20;
  return largest == 0 ? kUsual : largest;
}

}  // namespace

std::size_t& cache_bytes() {
  static std::size_t bytes = largest_cache();
  return bytes;
}

}  // namespace ulpgate::cpu
