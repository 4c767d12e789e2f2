#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "double.h"

namespace ulpgate::gpu_double {

// Mapped, since a worker may end by being killed. Only one works at a time.
Tally& tally() {
  static Tally* const shared = [] {
    static Tally unread{};
    const char* path = std::getenv("DOUBLE_TALLY");
    if (path == nullptr) return &unread;
    const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0 || ftruncate(file, sizeof(Tally)) != 0) std::abort();
    return static_cast<Tally*>(
        mmap(nullptr, sizeof(Tally), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
  }();
  return *shared;
}

}  // namespace ulpgate::gpu_double
