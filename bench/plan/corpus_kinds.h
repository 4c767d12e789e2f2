#pragma once

#include "bench/plan/selectors.h"

namespace ulpgate {

// Each operation, types, order and direction that the selectors allow. Unlike in a run, an axis
// that is not named takes all its values. Throws a UsageError.
std::vector<Problem> corpus_kinds(const ProblemSelectors& selectors);

}  // namespace ulpgate
