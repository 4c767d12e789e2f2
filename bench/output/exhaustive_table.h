#pragma once

#include <string>

#include "bench/exec/exhaustive.h"

namespace ulpgate {

// For each variant and mode of one kind of problem: how many inputs were wrong, and the first.
std::string exhaustive_table(const std::vector<Swept>& swept);

std::string exhaustive_verdict(bool failed);

}  // namespace ulpgate
