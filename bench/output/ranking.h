// Who wins and who ties, by the rule in docs/timing.md.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "bench/output/case_result.h"

namespace ulpgate {

// Among the variants of one problem, hardware and mode.
struct Ranking {
  // The median times of those that may win, fastest first.
  std::vector<std::pair<double, std::string>> places{};
  // The first, and every other that the rounds cannot tell from it.
  Names winners{};
  // Those that are wrong on the corpus, or have failed on some input of the same kind.
  Names barred{};
};

class Rankings {
 public:
  Rankings(const std::vector<CaseResult>& results, const Devices& devices);

  [[nodiscard]] const Ranking& of(const Case& c) const { return rankings_.at(contest_of(c)); }

 private:
  [[nodiscard]] std::string place_of(const Case& c) const;
  [[nodiscard]] std::string contest_of(const Case& c) const;

  const Devices* devices_;
  std::map<std::string, Ranking> rankings_;
};

}  // namespace ulpgate
