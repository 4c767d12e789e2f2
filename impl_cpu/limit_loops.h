#pragma once

#include <vector>

#include "ulpgate/variant.h"

namespace ulpgate::cpu {

// The last two are non-temporal: straight from the registers, or by way of a few cached lines.
enum class Stores : std::uint8_t { cached, streamed, staged };

// Loops that only move a call's bytes. Which is fastest depends on the size: non-temporal stores
// win in memory and lose in cache. The first has plain stores, on all the threads.
std::vector<detail::ErasedKernel> limit_loops();

}  // namespace ulpgate::cpu
