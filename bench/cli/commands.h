// Each command returns the exit status, or throws for bad usage or input.
#pragma once

#include "bench/cli/command_line.h"

namespace ulpgate {

inline constexpr int kAllIsWell = 0;
inline constexpr int kGateFailed = 1;
inline constexpr int kBadUsage = 2;

// A front end calls this first, in the supervisor and in a worker that starts afresh.
void prepare_process();
// Also throws Interrupted.
int run_command_line(int argc, const char* const* argv, const Launcher& launcher);

int run_command(const Arguments& arguments);
int check_command(const Arguments& arguments);
int list_command(const Arguments& arguments);
int eval_command(const Arguments& arguments);
int corpus_command(const Arguments& arguments);
int judge_command(const Arguments& arguments);

}  // namespace ulpgate
