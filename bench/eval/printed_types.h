#pragma once

#include "bench/eval/given.h"

namespace ulpgate {

// Fills in --dtype and --to, where they are not named, from what the values say of themselves.
// Throws a UsageError if they disagree, or name a type that the operation does not have.
void add_types_of_values(const Operation& operation, const TextsBy& operands, const TextsBy& claims,
                         ProblemSelectors& selectors, Notes& notes);

}  // namespace ulpgate
