#pragma once

namespace ulpgate {

// Answers the supervisor's requests until it hangs up.
int serve_supervisor();

}  // namespace ulpgate
