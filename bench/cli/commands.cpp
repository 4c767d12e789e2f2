#include "bench/cli/commands.h"

#include <fcntl.h>
#include <unistd.h>

#include "core/float_mode.h"

namespace ulpgate {

void prepare_process() {
  // Or the next file or socket to be opened would get a closed stream's number, and its output.
  int next = open("/dev/null", O_RDWR);
  while (next >= 0 && next <= STDERR_FILENO) next = open("/dev/null", O_RDWR);
  close(next);
  // A library built with -ffast-math may have turned FTZ on while it loaded.
  set_float_mode(Ftz::off);
}

int run_command_line(int argc, const char* const* argv, const Launcher& launcher) {
  check_registrations();
  Arguments arguments = parse_command_line(argc, argv);
  arguments.launcher = launcher;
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

}  // namespace ulpgate
