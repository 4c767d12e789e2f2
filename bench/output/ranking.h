#pragma once

#include <optional>
#include <vector>

#include "bench/output/case_result.h"

namespace ulpgate {

// Whether the rounds show that `slow` takes longer than `fast`.
bool is_clearly_slower(const std::vector<Timing>& slow, const std::vector<Timing>& fast);

// Among cases that differ only in their variant.
struct Ranking {
  // The median time of the fastest one that conforms.
  std::optional<double> best_ns{};
  // That one, and every conforming one that the rounds cannot tell from it.
  std::vector<const CaseResult*> winners{};
};

Ranking rank(const std::vector<const CaseResult*>& rivals);

}  // namespace ulpgate
