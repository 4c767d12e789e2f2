// Takes the values out of what a framework prints, and out of a line of Python or C.
#pragma once

#include <string>
#include <string_view>

#include "core/names.h"

namespace ulpgate {

struct Printout {
  // In lower case, with only separators and square brackets among the values.
  std::string list{};
  // Each type that it names: by our name for it, if we have one.
  Names types{};
  // The type that NumPy and PyTorch leave unsaid, if it is theirs.
  std::string usual_type{};
};

// Throws a UsageError that names `flag` if values were left out, or would have to be computed.
Printout read_printout(std::string_view flag, std::string_view text);

}  // namespace ulpgate
