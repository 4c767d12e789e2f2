#pragma once

#include <string>
#include <vector>

#include "bench/output/ranking.h"

namespace ulpgate {

// The screen that a run ends with: what failed, the user's own variants, and what to use.
std::string summary_of(const std::vector<CaseResult>& results, const Rankings& rankings);

}  // namespace ulpgate
