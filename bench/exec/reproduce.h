// Shell commands that bring a failure back.
#pragma once

#include <optional>
#include <string>

#include "bench/plan/case.h"
#include "validate/gate/task.h"

namespace ulpgate {

// `verb` with the selectors of this case alone.
std::string command_for(std::string_view verb, const Case& c);

// `eval` of the case's kernel on the task's own values, if they are few enough to type.
std::optional<std::string> eval_command_for(const Case& c, const Task& task);

// `text` as one word that a POSIX shell expands nothing in.
std::string shell_word(std::string_view text);

}  // namespace ulpgate
