// Brings a core, before a sample, to the state that a loop of calls would have left it in.
#pragma once

#include <chrono>

#include "core/device.h"

namespace ulpgate::cpu {

// After scalar work such as the harness's, a Zen 3 runs vector code at as little as half its speed,
// and takes 2 ms to recover. So this moves the calls' bytes for as long as they have been `idle`,
// up to that. It overwrites the outputs.
void wake_cores(std::span<const detail::Call> calls, int threads, std::chrono::nanoseconds idle);

// Copies the inputs in, and leaves them and the outputs in the caches of the threads that will use
// them. No byte of an output changes.
void fill_caches(const Batch& batch, int threads);

}  // namespace ulpgate::cpu
