#pragma once

#include <vector>

#include "bench/exec/outcome.h"
#include "bench/plan/case.h"

namespace ulpgate {

// One case over all its rounds, of which there is at least one.
struct CaseResult {
  const Case* subject = nullptr;
  std::vector<const Row*> rounds{};

  // The first round that failed, without an excuse if any did;
  // otherwise the first that passed; otherwise a skipped one.
  [[nodiscard]] const Outcome& outcome() const;
  [[nodiscard]] bool conforms() const;
  // A failure that no caveat foretold, which makes the exit status 1.
  [[nodiscard]] bool fails_the_gate() const;
  // In any round, than its mode has threads.
  [[nodiscard]] bool took_more_cores() const;
  // One for each timed round; none at all if any round failed.
  [[nodiscard]] std::vector<Timing> timings() const;
  [[nodiscard]] std::vector<double> figures(double Timing::*figure) const;
  // Their median.
  [[nodiscard]] std::optional<double> time_ns() const;
};

// In the order of `cases`.
std::vector<CaseResult> results_of(const std::vector<Case>& cases, const std::vector<Row>& rows);

}  // namespace ulpgate
