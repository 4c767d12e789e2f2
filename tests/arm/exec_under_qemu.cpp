// Preloaded into emulated programs. A worker is started by exec of /proc/self/exe, which the host
// cannot run unless it has been set up to, so this starts the emulator on that file in its place.
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string_view>
#include <vector>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name, bugprone-exception-escape)
extern "C" int execve(const char* path, char* const* arguments, char* const* environment) noexcept {
  char* emulator = std::getenv("ULPGATE_EMULATOR");
  std::string program = std::filesystem::read_symlink(path);
  std::vector<char*> emulated{emulator, program.data()};
  for (char* const* argument = arguments + 1; *argument != nullptr; ++argument) {
    emulated.push_back(*argument);
  }
  emulated.push_back(nullptr);
  // The host's loader would complain of this library. QEMU_SET_ENV preloads it again.
  std::vector<char*> variables;
  for (char* const* variable = environment; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("LD_PRELOAD=")) variables.push_back(*variable);
  }
  variables.push_back(nullptr);
  return static_cast<int>(syscall(SYS_execve, emulator, emulated.data(), variables.data()));
}
