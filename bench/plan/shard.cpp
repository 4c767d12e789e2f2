#include "bench/plan/shard.h"

#include <set>

#include "bench/input/quantities.h"
#include "bench/plan/selection.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

// The number of cases with the default threads. The real number depends on the machine's cores,
// and machines that disagreed on it would drop some problems and repeat others.
std::size_t weight_of(const std::vector<std::size_t>& group, const std::vector<Case>& cases) {
  std::set<std::tuple<const Kernel*, Ftz, bool>> solvers;
  for (const std::size_t i : group) {
    const Case& c = cases[i];
    solvers.insert(
        {{c.kernel, c.mode.ftz, false}, {c.kernel, c.mode.ftz, c.kernel->options.threaded}});
  }
  return solvers.size();
}

}  // namespace

Shard parse_shard(const std::string& text) {
  const Names parts = split(text, "/");
  if (parts.size() != 2) throw UsageError("--shard takes K/N, like 2/4, not {}", quote(text));
  const std::uint64_t count = parse_count("--shard's N", parts[1], 1, kMaxCases);
  return {parse_count("--shard's K", parts[0], 1, count), count};
}

std::string name_of(Shard shard) { return fmt::format("{}/{}", shard.index, shard.count); }

std::vector<Case> cases_in(Shard shard, const std::vector<Case>& cases) {
  std::vector<std::vector<std::size_t>> problems = group_by_problem(cases);
  // The longest first, each to the shard that has least, which spreads the time as well as the
  // count.
  std::stable_sort(problems.begin(), problems.end(), [&](const auto& a, const auto& b) {
    return cases[a.front()].problem.n > cases[b.front()].problem.n;
  });
  std::set<std::pair<std::size_t, std::uint64_t>> loads;
  for (std::uint64_t index = 1; index <= shard.count; ++index) loads.emplace(0, index);
  std::set<std::size_t> ours;
  for (const std::vector<std::size_t>& group : problems) {
    const auto [load, index] = loads.extract(loads.begin()).value();
    loads.emplace(load + weight_of(group, cases), index);
    if (index == shard.index) ours.insert(group.begin(), group.end());
  }
  std::vector<Case> kept;
  kept.reserve(ours.size());
  for (const std::size_t i : ours) kept.push_back(cases[i]);
  return kept;
}

}  // namespace ulpgate
