#pragma once

#include "bench/plan/case.h"
#include "bench/plan/selectors.h"

namespace ulpgate {

// The cases that the selectors mean: at least one, but for a shard. Throws a UsageError that names
// the cause.
std::vector<Case> select_cases(const Selectors& selectors, const Devices& devices, Notes& notes);

// Keeps the cases whose names `pattern` finds a match in, or with a leading '-', finds none in.
void filter_cases(const std::string& pattern, std::vector<Case>& cases);

// The positions of the cases of each problem, in order of first appearance.
std::vector<std::vector<std::size_t>> group_by_problem(const std::vector<Case>& cases);

}  // namespace ulpgate
