#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <exception>

#include "bench/cli/command_line.h"
#include "bench/cli/commands.h"
#include "bench/exec/interrupt.h"
#include "bench/exec/worker.h"
#include "core/float_mode.h"
#include "validate/operation.h"

namespace ulpgate {
namespace {

// Or the next file or socket to be opened would get a closed stream's number, and its output.
void fill_closed_streams() {
  int next = open("/dev/null", O_RDWR);
  while (next >= 0 && next <= STDERR_FILENO) next = open("/dev/null", O_RDWR);
  close(next);
}

int dispatch(int argc, char** argv) {
  fill_closed_streams();
  // A library built with -ffast-math may have turned FTZ on while it loaded.
  set_float_mode(Ftz::off);
  if (argc == 2 && argv[1] == kWorkerArgument) return serve_supervisor();

  check_registrations();
  const Arguments arguments = parse_command_line(argc, argv);
  switch (arguments.command) {
    case Command::help: return kAllIsWell;
    case Command::run: return run_command(arguments);
    case Command::check: return check_command(arguments);
    case Command::list: return list_command(arguments);
    case Command::eval: return eval_command(arguments);
    case Command::corpus: return corpus_command(arguments);
    case Command::judge: return judge_command(arguments);
  }
  return kBadUsage;
}

}  // namespace
}  // namespace ulpgate

int main(int argc, char** argv) {
  try {
    return ulpgate::dispatch(argc, argv);
  } catch (const ulpgate::Interrupted& interrupted) {
    interrupted.end_process();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "ulpgate: %s\n", error.what());
    return ulpgate::kBadUsage;
  }
}
