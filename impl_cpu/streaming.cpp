#include "impl_cpu/streaming.h"

#include "impl_cpu/caches.h"

namespace ulpgate::cpu {

std::size_t& cache_bytes() {
  // A server may report hundreds of megabytes, but shares those among scores of cores.
  constexpr std::size_t kMostForOneCore = std::size_t{32} << 20;
  static std::size_t bytes = std::min(data_caches().back(), kMostForOneCore);
  return bytes;
}

}  // namespace ulpgate::cpu
