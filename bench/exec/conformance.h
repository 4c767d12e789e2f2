// The first stage of a run: each kernel meets the edge corpus, and what that has at each length.
#pragma once

#include "bench/exec/schedule.h"

namespace ulpgate {

// For each of the cases at these positions: how its kernel failed, or why it was skipped. Those
// that conform are left out.
std::map<std::size_t, Outcome> try_corpus(const std::vector<Case>& cases,
                                          const std::set<std::size_t>& positions,
                                          Supervisor& supervisor, const Observers& observers);

}  // namespace ulpgate
