#pragma once

#include <string>
#include <vector>

#include "bench/output/ranking.h"

namespace ulpgate {

// The cases of one problem: variants down, FTZ modes across, and below them what went wrong.
std::string problem_table(const std::vector<const CaseResult*>& results, const Rankings& rankings);

}  // namespace ulpgate
