#include "impl_cpu/streaming.h"

#include "impl_cpu/caches.h"

namespace ulpgate::cpu {

std::size_t& cache_bytes() {
  static std::size_t bytes = data_caches().back();
  return bytes;
}

}  // namespace ulpgate::cpu
