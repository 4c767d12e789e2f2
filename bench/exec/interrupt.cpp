#include "bench/exec/interrupt.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

namespace ulpgate {
namespace {

volatile std::sig_atomic_t received = 0;

}  // namespace

void Interrupted::end_process() const {
  std::fflush(nullptr);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  std::_Exit(128 + signal);
}

void handle_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int signal) { received = signal; };
  // A second one ends the process at once.
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  // Past a limit on file size, a write then fails and can be reported.
  std::signal(SIGXFSZ, SIG_IGN);
}

void check_for_interrupt() {
  if (received != 0) throw Interrupted{received};
}

}  // namespace ulpgate
