#pragma once

#include <string>

#include "bench/output/case_result.h"

namespace ulpgate {

// A table for each problem, the key to their marks, the caveats, and the verdict on the whole.
std::string check_report(const std::vector<Case>& cases, const std::vector<CaseResult>& results,
                         const Devices& devices);

// The same, with a summary before the verdict. Of many problems, it has the tables only if asked.
std::string run_report(const std::vector<Case>& cases, const std::vector<CaseResult>& results,
                       const Devices& devices, bool is_verbose);

}  // namespace ulpgate
