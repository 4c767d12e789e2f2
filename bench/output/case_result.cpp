#include "bench/output/case_result.h"

#include <algorithm>

#include "bench/exec/statistics.h"

namespace ulpgate {

const Outcome& CaseResult::outcome() const {
  const auto urgency = [this](const Row* row) {
    if (row->outcome.fails_the_gate(*subject)) return 3;
    return row->outcome.is_failure() ? 2 : static_cast<int>(row->outcome.status() == Status::pass);
  };
  const auto less_urgent = [&](const Row* a, const Row* b) { return urgency(a) < urgency(b); };
  return (*std::max_element(rounds.begin(), rounds.end(), less_urgent))->outcome;
}

bool CaseResult::conforms() const {
  return std::all_of(rounds.begin(), rounds.end(),
                     [](const Row* row) { return row->conforms.value_or(true); });
}

bool CaseResult::fails_the_gate() const { return outcome().fails_the_gate(*subject); }

bool CaseResult::took_more_cores() const {
  const std::vector<Timing> all = timings();
  return std::any_of(all.begin(), all.end(),
                     [](const Timing& each) { return each.cores.has_value(); });
}

std::vector<Timing> CaseResult::timings() const {
  std::vector<Timing> timings;
  if (outcome().is_failure()) return timings;
  for (const Row* row : rounds) {
    if (const auto& timing = row->outcome.timing()) timings.push_back(*timing);
  }
  return timings;
}

std::vector<double> CaseResult::figures(double Timing::*figure) const {
  std::vector<double> values;
  for (const Timing& timing : timings()) values.push_back(timing.*figure);
  return values;
}

std::optional<double> CaseResult::time_ns() const {
  const std::vector<double> times = figures(&Timing::time_ns);
  return times.empty() ? std::nullopt : std::optional(median(times));
}

std::vector<CaseResult> results_of(const std::vector<Case>& cases, const std::vector<Row>& rows) {
  std::vector<CaseResult> results;
  results.reserve(cases.size());
  for (const Case& c : cases) results.push_back({&c});
  for (const Row& row : rows) results[row.case_index].rounds.push_back(&row);
  return results;
}

}  // namespace ulpgate
