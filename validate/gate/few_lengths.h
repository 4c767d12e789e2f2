// The corpus for a kernel that is compiled anew for each length, which would take minutes on all.
#pragma once

#include <array>

#include "validate/operation.h"

namespace ulpgate {

// A scalar, a vector body with a tail, and several blocks. The corpus's longest is added to them.
inline constexpr std::array<std::uint64_t, 3> kFewLengths{1, 67, 4099};

// Its inputs, repeated or cut to that length, or to a few rows of it.
Instance at_length(const Instance& instance, std::uint64_t n);

// Each input, or each row, is repeated up to the next of the few lengths, so no value is lost.
// `instances` and the result run shortest first.
std::vector<Instance> at_few_lengths(const std::vector<Instance>& instances);

}  // namespace ulpgate
