// As the clock stops, a device copies some lines of the outputs. If these differ from what is then
// judged, the kernel was not finished.
#pragma once

#include <cstddef>

namespace ulpgate {

inline constexpr std::size_t kWatchedBytes = 64;
inline constexpr std::size_t kMostWatched = 64;

}  // namespace ulpgate
