// Times a case by calls that are all judged, and that no earlier call has prepared the kernel for.
#pragma once

#include "bench/exec/protocol.h"
#include "validate/gate/gate.h"

namespace ulpgate {

// The seconds of the fastest of the loops that only move the task's bytes.
double measure_limit(Gate& gate, const Task& task, const std::vector<detail::ErasedKernel>& loops,
                     Budget budget);

// `own` is the problem's own input. The gate has the case's kernel selected, and the request has
// its limit. If the input repeats, this process must never have given it to a kernel.
Reply time_case(Gate& gate, const Task& own, const Request& request);

}  // namespace ulpgate
