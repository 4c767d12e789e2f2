#pragma once

#include "bench/plan/case.h"
#include "bench/plan/selectors.h"

namespace ulpgate {

// Each problem with every selected variant, device, thread count and FTZ mode that makes sense for
// it. Throws a UsageError if that leaves nothing.
std::vector<Case> cases_of(const std::vector<Problem>& problems, const SolverSelectors& selectors,
                           const Devices& devices, Notes& notes);

}  // namespace ulpgate
