#include "bench/exec/channel.h"

#include <sys/socket.h>

#include <cerrno>

namespace ulpgate {
namespace {

template <class Byte, class Transfer>
bool transfer_all(std::span<Byte> bytes, Transfer transfer) {
  while (!bytes.empty()) {
    const ssize_t count = transfer(bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    bytes = bytes.subspan(static_cast<std::size_t>(count));
  }
  return true;
}

}  // namespace

bool send_message(int socket, const Message& message) {
  const auto put = [socket](const void* from, std::size_t size) {
    return send(socket, from, size, MSG_NOSIGNAL);
  };
  const std::size_t size = message.size();
  return transfer_all(std::as_bytes(std::span(&size, 1)), put) &&
         transfer_all(std::span(message), put);
}

std::optional<Message> receive_message(int socket) {
  const auto get = [socket](void* to, std::size_t size) { return recv(socket, to, size, 0); };
  std::size_t size = 0;
  if (!transfer_all(std::as_writable_bytes(std::span(&size, 1)), get)) return std::nullopt;
  Message message(size);
  if (!transfer_all(std::span(message), get)) return std::nullopt;
  return message;
}

}  // namespace ulpgate
