#pragma once

#include <cstddef>
#include <vector>

namespace ulpgate::cpu {

// The bytes of each level that one core can reach, smallest first.
const std::vector<std::size_t>& data_caches();

}  // namespace ulpgate::cpu
