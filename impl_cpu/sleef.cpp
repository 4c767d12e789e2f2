#include "impl_cpu/sleef.h"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>

namespace ulpgate::cpu {

// Only the name of its file has it.
std::string sleef_version() {
  void* const library = dlopen(kSleefFile, RTLD_LAZY);
  link_map* loaded = nullptr;
  if (library == nullptr || dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0)
    return "";
  const std::string file = std::filesystem::weakly_canonical(loaded->l_name).filename();
  return file.substr(std::min(file.find_first_of("0123456789"), file.size()));
}

}  // namespace ulpgate::cpu
