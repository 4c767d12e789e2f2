#pragma once

#include <optional>
#include <string>

#include "bench/exec/sampling.h"
#include "bench/plan/selectors.h"

namespace ulpgate {

enum class Command : std::uint8_t { help, run, check, list, eval, corpus, judge };

struct Arguments {
  Command command = Command::help;
  Selectors selectors{};
  double timeout = 120;

  // run
  int rounds = 3;
  Budget budget{};
  std::string label{};
  std::optional<std::string> out{};
  std::optional<std::string> benchmark_out{};
  bool force = false;
  bool resume = false;

  // check
  bool exhaustive = false;

  // eval
  std::optional<std::string> x{};
  std::optional<std::string> y{};
  std::optional<std::string> claim{};
  bool json = false;

  // judge
  Ftz claimed_ftz = Ftz::off;
  bool save_verdicts = false;
  std::string folder{};
};

// Prints help or the version if that is what is asked for. Throws a UsageError.
Arguments parse_command_line(int argc, const char* const* argv);

}  // namespace ulpgate
