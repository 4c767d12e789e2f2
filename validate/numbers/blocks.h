// Spreads the harness's own work over the cores, which a GPU's sizes need. It uses plain threads,
// so that TBB stays as the kernels leave it.
#pragma once

#include <cstddef>
#include <functional>

namespace ulpgate {

// Input families are seeded block by block, so this is part of their definition.
inline constexpr std::size_t kBlockLength = std::size_t{1} << 16;

// How many threads repay their start for `n` elements.
std::size_t helpful_threads(std::size_t n);

// Calls `body(begin, end)` for each block of [0, n), in no order and perhaps at once.
void for_each_block(std::size_t n, const std::function<void(std::size_t, std::size_t)>& body);

}  // namespace ulpgate
