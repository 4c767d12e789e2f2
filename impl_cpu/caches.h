#pragma once

#include <cstddef>
#include <vector>

#include "ulpgate/call.h"

namespace ulpgate::cpu {

// The bytes of each level that one core can reach, smallest first.
const std::vector<std::size_t>& data_caches();

// Leaves the inputs and outputs of a call on `n` elements in the caches of the threads that will
// use them, as an earlier call would have. No byte changes.
void touch_buffers(const detail::Call& call, std::size_t n);

}  // namespace ulpgate::cpu
