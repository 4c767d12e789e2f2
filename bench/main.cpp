#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <exception>

#include "bench/cli/commands.h"
#include "bench/exec/interrupt.h"
#include "bench/exec/worker.h"

namespace ulpgate {
namespace {

// The only argument of a worker process.
constexpr std::string_view kWorkerArgument = "--serve-supervisor";

// By exec, so that each round has its code and data in other places.
void start_again_as_worker() {
  // Google Benchmark takes flags from the environment, and BENCHMARK_OUT would have it write times
  // that the gate has not passed.
  std::vector<char*> variables;
  for (char* const* variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("BENCHMARK_")) variables.push_back(*variable);
  }
  variables.push_back(nullptr);
  std::string argument(kWorkerArgument);
  const std::array<char*, 3> arguments{program_invocation_name, argument.data(), nullptr};
  // This path is still the running program when a rebuild has replaced its file.
  execve("/proc/self/exe", arguments.data(), variables.data());
  _exit(127);
}

}  // namespace
}  // namespace ulpgate

int main(int argc, char** argv) {
  try {
    ulpgate::prepare_process();
    if (argc == 2 && argv[1] == ulpgate::kWorkerArgument) return ulpgate::serve_supervisor();
    return ulpgate::run_command_line(argc, argv, {fork, ulpgate::start_again_as_worker});
  } catch (const ulpgate::Interrupted& interrupted) {
    interrupted.end_process();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "ulpgate: %s\n", error.what());
    return ulpgate::kBadUsage;
  }
}
