#include "bench/exec/turns.h"

#include <sched.h>
#include <sys/socket.h>

#include <charconv>
#include <cstdlib>
#include <limits>
#include <memory>

namespace ulpgate {
namespace {

// Several times what a change of turns takes.
constexpr double kTurnSeconds = 5e-4;

// The thread stays free to leave, and so are any that it starts.
void move_to_core(std::int32_t core) {
  cpu_set_t allowed;
  if (core < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  const auto index = static_cast<std::size_t>(core);
  if (CPU_ISSET(index, &allowed) == 0) return;
  cpu_set_t only{};
  CPU_SET(index, &only);
  sched_setaffinity(0, sizeof only, &only);
  sched_setaffinity(0, sizeof allowed, &allowed);
}

// Returns at once if the other end is gone.
void wait_for_turn(int socket, bool is_one_thread) {
  std::int32_t core = sched_getcpu();
  if (send(socket, &core, sizeof core, MSG_NOSIGNAL) < 0) return;
  if (recv(socket, &core, sizeof core, MSG_WAITALL) <= 0) return;
  if (is_one_thread && core != sched_getcpu()) move_to_core(core);
}

}  // namespace

Sampler taking_turns(Sampler sampler, bool is_one_thread) {
  const char* variable = std::getenv(kTurnsVariable);
  if (variable == nullptr) return sampler;
  const std::string_view number = variable;
  int socket = -1;
  std::from_chars(number.begin(), number.end(), socket);

  struct Clock {
    double waited = 0;
    double turn_ends = std::numeric_limits<double>::lowest();
  };
  const auto clock = std::make_shared<Clock>();
  return {[=](std::size_t calls) {
            if (const double start = sampler.now(); start >= clock->turn_ends) {
              wait_for_turn(socket, is_one_thread);
              clock->waited += sampler.now() - start;
              clock->turn_ends = sampler.now() + kTurnSeconds;
            }
            return sampler.batch(calls);
          },
          sampler.longest_batch, [clock, now = sampler.now] { return now() - clock->waited; }};
}

}  // namespace ulpgate
