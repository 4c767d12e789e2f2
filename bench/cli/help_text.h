#pragma once

#include <string>

#include "bench/cli/command_line.h"

namespace ulpgate {

inline constexpr const char* kAbout =
    "Times floating-point kernels, but only when their output matches a reference.";

std::string operation_names();
// What --dtype takes, or --to, and for which operations where it is not all of them.
std::string type_names(bool of_results);

// What follows a command's options: its examples, and what they need explained.
std::string help_footer(Command command);

}  // namespace ulpgate
