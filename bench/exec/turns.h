// In a paired comparison, two builds take turns at the samples of one case, on one core. A shared
// machine's speed changes within milliseconds, and this way both meet the same changes.
#pragma once

#include "bench/exec/sampling.h"

namespace ulpgate {

// Names a socket. A worker sends its core's number to end a turn, and is sent the core for its
// next.
inline constexpr const char* kTurnsVariable = "ULPGATE_TURNS_SOCKET";

// Unchanged unless the variable is set. The time spent waiting is not on the sampler's clock.
Sampler taking_turns(Sampler sampler, bool is_one_thread);

}  // namespace ulpgate
