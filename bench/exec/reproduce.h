// Shell commands that bring a failure back, or for a Python kernel, calls.
#pragma once

#include <optional>
#include <string>

#include "bench/exec/protocol.h"

namespace ulpgate {

// For a process that is not the program: commands then start with the name that it is installed by.
void name_the_installed_program();

// `verb` with the selectors of this case alone.
std::string command_for(std::string_view verb, const Case& c);

// `eval` of the case's kernel on the task's own values, if they are few enough to type.
std::optional<std::string> eval_command_for(const Case& c, const Task& task);

// Gives the reply's fault a command, unless it has one.
void add_command(Reply& reply, const Case& c, double timeout);

// `text` as one word that a POSIX shell expands nothing in.
std::string shell_word(std::string_view text);

}  // namespace ulpgate
