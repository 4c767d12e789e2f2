#include "bench/plan/selection.h"

#include <regex.h>

#include <array>
#include <memory>

#include "bench/plan/case_file.h"
#include "bench/plan/shard.h"
#include "bench/plan/solvers.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

std::vector<Case> listed_cases(const Selectors& selectors, const Devices& devices, Notes& notes) {
  ProblemSelectors problem = selectors.problem;
  const std::vector<InputFile> files = take_input_files(problem.input, notes);
  const SolverSelectors only_gpus{.gpu = selectors.solver.gpu};
  if (selectors.preset || problem != ProblemSelectors{} || selectors.solver != only_gpus) {
    throw UsageError(
        "--cases runs exactly the names listed, so of the other selectors it takes "
        "only --gpu, --benchmark_filter, --shard, and --input with files");
  }
  return read_case_file(selectors.cases_file.value(), files, only_gpus.gpu, devices);
}

std::vector<Case> chosen_cases(const Selectors& selectors, const Devices& devices, Notes& notes) {
  const PresetProblems preset = preset_problems(selectors.preset.value_or("quick"));
  if (selectors.problem == ProblemSelectors{}) {
    std::vector<Case> cases = cases_of(preset.all, selectors.solver, devices, notes);
    // No built-in kernel splits so short an input, so `quick` would only time it twice.
    constexpr std::uint64_t kLongestUnsplit = 1 << 14;
    const bool saves_time = selectors.solver.threads.empty() &&
                            lower_case(trim(selectors.preset.value_or(""))) != "full";
    std::erase_if(cases, [&](const Case& c) {
      if (saves_time && c.all_threads && c.problem.n <= kLongestUnsplit) return true;
      return c.on_cpu() && contains(preset.for_gpus_only, c.problem);
    });
    return cases;
  }
  if (selectors.preset) {
    notes.emplace_back(
        "naming a problem axis replaces --preset; to narrow a preset, use "
        "--benchmark_filter");
  }
  ProblemSelectors problem = selectors.problem;
  const std::vector<InputFile> files = take_input_files(problem.input, notes);
  return cases_of(cross_problems(problem, files, notes), selectors.solver, devices, notes);
}

}  // namespace

std::vector<Case> select_cases(const Selectors& selectors, const Devices& devices, Notes& notes) {
  std::vector<Case> cases = selectors.cases_file ? listed_cases(selectors, devices, notes)
                                                 : chosen_cases(selectors, devices, notes);
  for (Case& c : cases) c.problem.seed = selectors.seed;
  if (selectors.filter) filter_cases(*selectors.filter, cases);
  if (!selectors.shard) return cases;
  cases = cases_in(*selectors.shard, cases);
  if (cases.empty())
    notes.emplace_back("this shard is empty, since there are more shards than problems");
  return cases;
}

void filter_cases(const std::string& pattern, std::vector<Case>& cases) {
  // Google Benchmark's spellings.
  if (pattern == "all") return;
  const bool negated = pattern.starts_with('-');
  regex_t regex{};
  const int error = regcomp(&regex, pattern.c_str() + (negated ? 1 : 0), REG_EXTENDED | REG_NOSUB);
  if (error != 0) {
    std::array<char, 200> reason{};
    regerror(error, &regex, reason.data(), reason.size());
    throw UsageError("--benchmark_filter {} is no regular expression: {}", quote(pattern),
                     reason.data());
  }
  const std::unique_ptr<regex_t, void (*)(regex_t*)> owner(&regex, regfree);

  const std::string example = name_of(cases.front());
  std::erase_if(cases, [&](const Case& c) {
    return (regexec(&regex, name_of(c).c_str(), 0, nullptr, 0) == 0) == negated;
  });
  if (cases.empty()) {
    throw UsageError(
        "--benchmark_filter {} matches nothing; `ulpgate list` prints the names, such "
        "as {}",
        quote(pattern), example);
  }
}

std::vector<std::vector<std::size_t>> group_by_problem(const std::vector<Case>& cases) {
  std::vector<std::vector<std::size_t>> groups;
  std::map<std::string, std::size_t> group_of;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const auto [found, is_new] = group_of.emplace(name_of(cases[i].problem), groups.size());
    if (is_new) groups.emplace_back();
    groups[found->second].push_back(i);
  }
  return groups;
}

}  // namespace ulpgate
