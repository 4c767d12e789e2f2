#pragma once

#include <string>

#include "bench/output/case_result.h"
#include "bench/output/result_format.h"

namespace ulpgate {

// Google Benchmark's JSON format, with a round as a repetition.
std::string benchmark_json(const std::vector<CaseResult>& results, const RunInfo& run);

}  // namespace ulpgate
