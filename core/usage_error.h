#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace ulpgate {

// Bad usage or input. The message names the cause, and the program exits with status 2.
class UsageError : public std::runtime_error {
 public:
  template <class... Args>
  explicit UsageError(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

}  // namespace ulpgate
