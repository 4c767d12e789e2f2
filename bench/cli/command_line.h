#pragma once

#include <optional>
#include <string>

#include "bench/eval/given.h"
#include "bench/exec/supervisor.h"
#include "bench/plan/selectors.h"
#include "validate/operation.h"

namespace ulpgate {

enum class Command : std::uint8_t { help, run, check, list, eval, corpus, judge };

struct Arguments {
  Command command = Command::help;
  Selectors selectors{};
  double timeout = 120;
  // From the front end, and from no flag.
  Launcher launcher{};

  // run
  int rounds = 3;
  Budget budget{};
  std::string label{};
  std::optional<std::string> out{};
  std::optional<std::string> benchmark_out{};
  bool force = false;
  bool resume = false;
  bool verbose = false;

  // check
  bool exhaustive = false;
  bool skip_corpus = false;

  // eval
  TextsBy operands{};
  TextsBy claims{};
  bool json = false;

  // judge
  Ftz claimed_ftz = Ftz::off;
  bool save_verdicts = false;
  std::string folder{};
};

// Prints help or the version if that is what is asked for. Throws a UsageError.
Arguments parse_command_line(int argc, const char* const* argv);

}  // namespace ulpgate
