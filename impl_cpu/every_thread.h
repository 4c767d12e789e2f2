#pragma once

#include <functional>

namespace ulpgate::cpu {

// Runs `work` at least once on each of the arena's threads, which are all awake afterwards. Throws
// a Shortage if they do not come.
void on_every_thread(int threads, const std::function<void()>& work);

}  // namespace ulpgate::cpu
