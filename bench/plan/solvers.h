#pragma once

#include "bench/plan/case.h"
#include "bench/plan/selectors.h"

namespace ulpgate {

// False if the selectors rule GPUs out, which spares the second that starting CUDA can take.
bool may_use_gpus(const SolverSelectors& selectors);

// Each problem with every selected variant, device, thread count and FTZ mode that makes sense for
// it. Throws a UsageError if that leaves nothing.
std::vector<Case> cases_of(const std::vector<Problem>& problems, const SolverSelectors& selectors,
                           const Devices& devices, Notes& notes);

}  // namespace ulpgate
