// Ctrl-C and its kin end a run between two rows.
#pragma once

namespace ulpgate {

struct Interrupted {
  int signal;

  // Dies of the signal, so that a calling shell stops too.
  [[noreturn]] void end_process() const;
};

void handle_interrupts();

// Throws Interrupted if a signal has come.
void check_for_interrupt();

}  // namespace ulpgate
