// The edge corpus of the element-wise operations on one, two or three float arrays.
#pragma once

#include "validate/operation.h"
#include "validate/ops/pair_rules.h"

namespace ulpgate {

std::vector<Instance> corpus_of_operands(const Problem& kind, std::size_t operands,
                                         PairRule hard_pairs);

// The same values in arrays of the problem's length.
Instance long_operands(const Problem& problem, std::size_t operands, PairRule hard_pairs);

// More for one operand, where the function's hard places are not known: every binade's first value
// with its neighbours, whole numbers plus and minus a lone bit, and the magnitudes at which
// functions change their course.
std::vector<Instance> corpus_of_a_function(const Problem& kind);

}  // namespace ulpgate
