#pragma once

#include "bench/plan/case.h"
#include "bench/plan/selectors.h"

namespace ulpgate {

// Reads K/N. Throws a UsageError.
Shard parse_shard(const std::string& text);
std::string name_of(Shard shard);

// The shard's share of the problems, each with all its cases. There may be none.
std::vector<Case> cases_in(Shard shard, const std::vector<Case>& cases);

}  // namespace ulpgate
