// Each command returns the exit status, or throws for bad usage or input.
#pragma once

#include <cerrno>

#include "bench/cli/command_line.h"
#include "bench/exec/supervisor.h"

namespace ulpgate {

inline constexpr int kAllIsWell = 0;
inline constexpr int kGateFailed = 1;
inline constexpr int kBadUsage = 2;

// The only argument of a worker process.
inline constexpr std::string_view kWorkerArgument = "--serve-supervisor";

inline WorkerCommand this_program_as_worker() {
  // This path is still the running program when a rebuild has replaced its file.
  return {"/proc/self/exe", {program_invocation_name, std::string(kWorkerArgument)}};
}

int run_command(const Arguments& arguments);
int check_command(const Arguments& arguments);
int list_command(const Arguments& arguments);
int eval_command(const Arguments& arguments);
int corpus_command(const Arguments& arguments);
int judge_command(const Arguments& arguments);

}  // namespace ulpgate
