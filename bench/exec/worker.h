#pragma once

#include <string_view>

namespace ulpgate {

// The only argument of a worker process.
inline constexpr std::string_view kWorkerArgument = "--serve-supervisor";

// Answers the supervisor's requests until it hangs up.
int serve_supervisor();

}  // namespace ulpgate
