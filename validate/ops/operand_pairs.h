// The edge corpus of the operations on two float arrays.
#pragma once

#include "validate/operation.h"

namespace ulpgate {

std::vector<Instance> corpus_of_pairs(const Problem& kind);

}  // namespace ulpgate
