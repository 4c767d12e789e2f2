#include "bench/output/run_report.h"

#include <fmt/format.h>

#include <set>

#include "bench/output/problem_table.h"
#include "bench/output/provenance.h"
#include "bench/output/summary.h"
#include "bench/output/terminal.h"
#include "bench/plan/selection.h"
#include "core/text.h"

namespace ulpgate {
namespace {

std::string machine_lines(const std::vector<Case>& cases, const Devices& devices) {
  std::set<DeviceId> used;
  for (const Case& c : cases) used.insert(c.device());
  std::string text;
  for (const DeviceId id : used) {
    const DeviceInfo& device = devices.usable.at(id);
    text += fmt::format("{}: {} ({})\n", name_of(id), device.hardware, device.isa);
  }
  Names builds{fmt::format("built with {} from commit {}\n", built_compiler(), built_commit())};
  for (const Case& c : cases) {
    if (!c.is_users()) continue;
    const Origin origin = origin_of(c, devices);
    add_once(builds, fmt::format("your own with {} for {} from commit {}\n", origin.compiler,
                                 origin.isa, origin.commit));
  }
  return text + join(builds, "") + "\n";
}

std::string key_to_marks(bool timed) {
  const std::string key =
      "x wrong: [index] what came out, not what should\n"
      "! right here, wrong on the edge corpus, on another input or in another mode\n";
  if (!timed) {
    return key +
           "bits: the same on a second call, on other numbers of threads and for a row alone, or "
           "by which they vary\n";
  }
  return "* the fastest that conforms    = tied for that: the rounds cannot tell them apart\n" +
         key +
         "+ kept more cores busy than it was offered\n"
         "ratio: time over the fastest's    limit: share of the speed of only moving the bytes\n"
         "flushed: answers that FTZ changed, as the contract allows\n";
}

std::string caveat_lines(const std::vector<CaseResult>& results) {
  std::vector<std::pair<std::string, std::string_view>> caveats;
  for (const CaseResult& result : results) {
    const Case& c = *result.subject;
    if (!c.caveat().empty() && (!result.conforms() || result.outcome().is_failure())) {
      add_once(caveats, {c.variant() + (c.on_cpu() ? "" : " (gpu)"), c.caveat()});
    }
  }
  if (caveats.empty()) return "";
  std::vector<std::vector<Cell>> rows;
  rows.reserve(caveats.size());
  for (const auto& [variant, caveat] : caveats) rows.push_back({{variant}, {std::string(caveat)}});
  return styled("Caveats", Style::heading) + "\n" + aligned(rows) + "\n";
}

std::string verdict_line(const std::vector<CaseResult>& results) {
  std::uint64_t passed = 0;
  std::uint64_t foretold = 0;
  std::uint64_t failed = 0;
  std::uint64_t skipped = 0;
  std::vector<std::string> culprits;
  for (const CaseResult& result : results) {
    if (result.fails_the_gate()) {
      ++failed;
      add_once(culprits, result.subject->problem.op + " " + result.subject->variant());
    } else if (result.outcome().is_failure()) {
      ++foretold;
    } else {
      ++(result.outcome().status() == Status::pass ? passed : skipped);
    }
  }
  std::string line = fmt::format("{}: {} passed", counted(results.size(), "case"), passed);
  if (foretold > 0) line += fmt::format(", {} went wrong as their caveats warn", foretold);
  if (skipped > 0) line += fmt::format(", {} skipped", skipped);
  if (failed == 0) return line + ", none failed the gate.\n";
  return styled(fmt::format("{}, {} FAILED THE GATE: {}.", line, failed, join(culprits)),
                Style::failure) +
         "\n";
}

std::string tables_of(const std::vector<Case>& cases, const std::vector<CaseResult>& results,
                      const Rankings& rankings) {
  std::string text;
  for (const std::vector<std::size_t>& group : group_by_problem(cases)) {
    std::vector<const CaseResult*> of_problem;
    of_problem.reserve(group.size());
    for (const std::size_t i : group) of_problem.push_back(&results[i]);
    text += problem_table(of_problem, rankings) + "\n";
  }
  const bool timed = std::any_of(results.begin(), results.end(), [](const CaseResult& result) {
    return !result.timings().empty();
  });
  return text + styled(key_to_marks(timed), Style::faint) + "\n" + caveat_lines(results);
}

}  // namespace

std::string check_report(const std::vector<Case>& cases, const std::vector<CaseResult>& results,
                         const Devices& devices) {
  return machine_lines(cases, devices) + tables_of(cases, results, Rankings(results, devices)) +
         verdict_line(results);
}

std::string run_report(const std::vector<Case>& cases, const std::vector<CaseResult>& results,
                       const Devices& devices, bool is_verbose) {
  constexpr std::size_t kFewProblems = 6;
  const Rankings rankings(results, devices);
  const std::size_t problems = group_by_problem(cases).size();
  const std::string tables =
      is_verbose || problems <= kFewProblems
          ? tables_of(cases, results, rankings)
          : fmt::format(
                "--verbose prints the tables of all {} problems, and each caveat whole.\n\n",
                with_commas(problems));
  return machine_lines(cases, devices) + tables + summary_of(results, rankings) +
         verdict_line(results);
}

}  // namespace ulpgate
