// The edge corpus of the element-wise operations on one, two or three float arrays.
#pragma once

#include "validate/operation.h"

namespace ulpgate {

std::vector<Instance> corpus_of_operands(const Problem& kind, std::size_t operands);

// More for one operand, where the function's hard places are not known: every binade's first value
// with its neighbours, and the magnitudes at which functions change their course.
std::vector<Instance> corpus_of_a_function(const Problem& kind);

}  // namespace ulpgate
