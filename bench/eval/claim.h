// Judges an output that was made elsewhere, and says what its verdict alone would not.
#pragma once

#include "bench/eval/given.h"
#include "bench/output/eval_report.h"

namespace ulpgate {

// Printers drop a NaN's sign and payload, so each bare `nan` takes those of one in the reference.
void match_bare_nans(const std::vector<Array>& references, Claim& claim);

// The result has no outputs.
Evaluated judge_claim(const Task& task, const std::vector<Array>& references, const Claim& claim,
                      Ftz ftz);

}  // namespace ulpgate
