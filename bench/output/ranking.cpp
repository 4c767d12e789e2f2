#include "bench/output/ranking.h"

#include <cmath>

#include "bench/exec/statistics.h"

namespace ulpgate {

bool is_clearly_slower(const std::vector<Timing>& slow, const std::vector<Timing>& fast) {
  // Fewer than three rounds can reach no significance, so the spread within rounds must do.
  const bool too_few = std::min(slow.size(), fast.size()) < 3;
  double upsets = 0;
  for (const Timing& s : slow) {
    for (const Timing& f : fast) {
      const bool upset =
          too_few ? s.time_ns * (1 - s.noise) <= f.time_ns * (1 + f.noise) : s.time_ns <= f.time_ns;
      upsets += static_cast<double>(upset);
    }
  }
  if (too_few) return upsets == 0;

  // Mann and Whitney's test, one-sided at 5%. With three rounds each it asks for no overlap.
  constexpr double kCriticalScore = 1.645;
  const auto pairs = static_cast<double>(slow.size() * fast.size());
  const double spread = std::sqrt(pairs * static_cast<double>(slow.size() + fast.size() + 1) / 12);
  return (pairs / 2 - upsets - 0.5) / spread > kCriticalScore;
}

Ranking rank(const std::vector<const CaseResult*>& rivals) {
  std::vector<const CaseResult*> eligible = rivals;
  std::erase_if(eligible,
                [](const CaseResult* r) { return !r->conforms() || r->timings().empty(); });
  if (eligible.empty()) return {};

  const auto time_of = [](const CaseResult* r) { return median(r->figures(&Timing::time_ns)); };
  const CaseResult* best = *std::min_element(
      eligible.begin(), eligible.end(),
      [&](const CaseResult* a, const CaseResult* b) { return time_of(a) < time_of(b); });
  std::erase_if(eligible, [&](const CaseResult* r) {
    return r != best && is_clearly_slower(r->timings(), best->timings());
  });
  return {time_of(best), eligible};
}

}  // namespace ulpgate
