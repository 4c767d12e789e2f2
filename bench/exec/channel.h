// Whole messages over one end of a socket pair.
#pragma once

#include <optional>

#include "bench/exec/protocol.h"

namespace ulpgate {

// Where a worker finds its end.
inline constexpr int kWorkerChannel = 3;

// False if the other end has gone.
bool send_message(int socket, const Message& message);

// None if the other end has gone.
std::optional<Message> receive_message(int socket);

}  // namespace ulpgate
