#include "bench/output/ranking.h"

#include <fmt/format.h>

#include <cmath>

namespace ulpgate {
namespace {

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

// `eligible` is in the order of the names, so the first of equal times wins.
void rank(const std::vector<const CaseResult*>& eligible, Ranking& ranking) {
  if (eligible.empty()) return;
  const auto time_of = [](const CaseResult* r) { return r->time_ns().value(); };
  const CaseResult* best = *std::min_element(
      eligible.begin(), eligible.end(),
      [&](const CaseResult* a, const CaseResult* b) { return time_of(a) < time_of(b); });
  for (const CaseResult* result : eligible) {
    ranking.places.emplace_back(time_of(result), result->subject->variant());
    if (result == best || !is_clearly_slower(result->timings(), best->timings())) {
      ranking.winners.push_back(result->subject->variant());
    }
  }
  std::sort(ranking.places.begin(), ranking.places.end());
}

}  // namespace

Rankings::Rankings(const std::vector<CaseResult>& results, const Devices& devices)
    : devices_(&devices) {
  // Cases that differ only in how they were asked for, or in which of two like cards ran them.
  std::map<std::string, std::map<std::string, CaseResult>> contests;
  for (const CaseResult& result : results) {
    CaseResult& pooled = contests[contest_of(*result.subject)][result.subject->variant()];
    pooled.subject = result.subject;
    pooled.rounds.insert(pooled.rounds.end(), result.rounds.begin(), result.rounds.end());
    std::sort(pooled.rounds.begin(), pooled.rounds.end());
  }

  // A fault that a caveat foretells counts in its own mode, and any other in all.
  const auto kernel_of = [&](const Case& c, bool in_any_mode) {
    return std::tuple(in_any_mode ? devices.usable.at(c.device()).hardware : place_of(c),
                      name_of_kind(c.problem), c.variant());
  };
  std::set<decltype(kernel_of(Case{}, false))> caught;
  for (const CaseResult& result : results) {
    if (!result.conforms() || result.outcome().is_failure()) {
      caught.insert(kernel_of(*result.subject, result.fails_the_gate()));
    }
  }

  for (const auto& [contest, rivals] : contests) {
    Ranking& ranking = rankings_[contest];
    std::vector<const CaseResult*> eligible;
    for (const auto& [variant, result] : rivals) {
      if (caught.contains(kernel_of(*result.subject, false)) ||
          caught.contains(kernel_of(*result.subject, true))) {
        ranking.barred.push_back(variant);
      } else if (!result.timings().empty() && !result.took_more_cores()) {
        eligible.push_back(&result);
      }
    }
    rank(eligible, ranking);
  }
}

std::string Rankings::place_of(const Case& c) const {
  return fmt::format("{} {} {} {}", devices_->usable.at(c.device()).hardware, isa_of(c, *devices_),
                     c.mode.threads, name_of(c.mode.ftz));
}

std::string Rankings::contest_of(const Case& c) const {
  return place_of(c) + " " + name_of(c.problem);
}

}  // namespace ulpgate
