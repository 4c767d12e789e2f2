// Numbers all the inputs of an element-wise operation, so that each can be tried. The number is
// the bits of the operands, with the first lowest.
#pragma once

#include <optional>

#include "validate/operation.h"

namespace ulpgate {

// None if there are more than 2^32.
std::optional<std::uint64_t> count_inputs(const Problem& kind);

Instance inputs_from(const Problem& kind, std::uint64_t first, std::size_t count);

}  // namespace ulpgate
