#include "bench/output/problem_table.h"

#include <fmt/format.h>

#include <limits>
#include <set>
#include <tuple>

#include "bench/exec/statistics.h"
#include "bench/output/terminal.h"
#include "core/text.h"

namespace ulpgate {
namespace {

using Results = std::vector<const CaseResult*>;
using Grid = std::vector<std::vector<Cell>>;

std::string time_text(double ns) {
  for (const char* unit : {"ns", "us", "ms"}) {
    if (ns < 999.5) return three_digits(ns) + " " + unit;
    ns /= 1000;
  }
  return three_digits(ns) + " s ";
}

// What the answers cost, where the problem's table has a column for it.
struct Costs {
  bool ulps = false;
  bool flushed = false;
  bool bits = false;
};

Costs costs_of(const Results& results) {
  Costs costs;
  for (const CaseResult* result : results) {
    costs.ulps |= result->outcome().max_err_ulp().has_value();
    costs.flushed |= result->outcome().flushed().value_or(0) > 0;
    const Sameness& sameness = result->outcome().sameness;
    costs.bits |=
        (sameness.on_repeat && result->outcome().max_err_ulp()) || !sameness.differences().empty();
  }
  return costs;
}

std::string bits_text(const Sameness& sameness) {
  if (!sameness.on_repeat.value_or(true)) return "by call";
  Names ways;
  if (!sameness.on_any_threads.value_or(true)) ways.emplace_back("threads");
  if (!sameness.in_any_batch.value_or(true)) ways.emplace_back("batch");
  return ways.empty() ? "same" : "by " + join(ways);
}

std::string cost_text(const Outcome& outcome, Costs costs) {
  std::string text;
  if (const std::optional<double> ulps = outcome.max_err_ulp()) {
    text = fmt::format(" {:>6}", *ulps < 1e5 ? three_digits(*ulps) : fmt::format("{:.0e}", *ulps));
  }
  if (costs.flushed) text += fmt::format(" {:>10}", with_commas(outcome.flushed().value_or(0)));
  if (costs.bits) text += "  " + bits_text(outcome.sameness);
  return text;
}

Cell failure_cell(const CaseResult& result) {
  const Fault& fault = result.outcome().fault.value();
  std::string text = name_of(result.outcome().status()) + ", see below";
  if (fault.counterexample && fault.reason.empty() && fault.phase != Phase::corpus) {
    const WrongElement& wrong = *fault.counterexample;
    text = fmt::format("{}[{}] {}, not {}", wrong.output_prefix(), wrong.index, wrong.got,
                       wrong.expected);
  }
  return {"x " + text, result.fails_the_gate() ? Style::failure : Style::warning};
}

Cell cell_of(const CaseResult& result, const Ranking& ranking, Costs costs) {
  const Outcome& outcome = result.outcome();
  if (outcome.is_failure()) return failure_cell(result);
  if (outcome.status() == Status::skipped) return {"  skipped", Style::faint};

  const std::string variant = result.subject->variant();
  Cell cell = contains(ranking.barred, variant) ? Cell{"! ", Style::warning} : Cell{"  "};
  if (result.took_more_cores()) cell = {"+ ", Style::warning};
  if (contains(ranking.winners, variant)) {
    cell = {ranking.winners.size() == 1 ? "* " : "= ", Style::best};
  }
  if (result.timings().empty()) {
    cell.text += "pass" + cost_text(outcome, costs);
    return cell;
  }
  const double ns = result.time_ns().value();
  const double percent = 100 * median(result.figures(&Timing::limit_frac));
  cell.text += fmt::format(
      "{:>7} {:>6} {:>4.{}f}%{}", time_text(ns),
      ranking.places.empty() ? "" : three_digits(ns / ranking.places[0].first) + "x", percent,
      percent < 0.995 ? 2 : static_cast<int>(percent < 9.95), cost_text(outcome, costs));
  return cell;
}

bool has_a_time(const Results& results) {
  return std::any_of(results.begin(), results.end(),
                     [](const CaseResult* r) { return !r->timings().empty(); });
}

std::string column_names(const Results& results, Costs costs) {
  return std::string(has_a_time(results) ? "     time  ratio limit" : "  gate") +
         (costs.ulps ? "   ulps" : "") + (costs.flushed ? "    flushed" : "") +
         (costs.bits ? "  bits" : "");
}

// Fastest first, by the first mode that has a time.
std::vector<std::string> variants_by_time(const Results& results) {
  std::vector<std::string> variants;
  std::map<std::string, double> time_of;
  for (const CaseResult* result : results) {
    add_once(variants, result->subject->variant());
    if (const auto ns = result->time_ns()) time_of.emplace(result->subject->variant(), *ns);
  }
  for (const std::string& variant : variants)
    time_of.emplace(variant, std::numeric_limits<double>::max());
  std::stable_sort(
      variants.begin(), variants.end(),
      [&](const std::string& a, const std::string& b) { return time_of[a] < time_of[b]; });
  return variants;
}

// The cases of one device, instruction set and thread count.
void add_section(const Results& results, const std::set<Ftz>& modes, const std::string& columns,
                 Costs costs, const Rankings& rankings, Grid& grid) {
  grid.push_back({{title_of_place(*results.front()->subject), Style::heading}});
  grid.back().resize(1 + modes.size(), {columns, Style::faint});
  const std::vector<std::string> variants = variants_by_time(results);
  const std::size_t first_row = grid.size();
  for (const std::string& variant : variants) grid.push_back({{"  " + variant}});
  for (const Ftz ftz : modes) {
    for (std::size_t i = 0; i < variants.size(); ++i) {
      Cell& cell = grid[first_row + i].emplace_back();
      for (const CaseResult* result : results) {
        const Case& c = *result->subject;
        if (c.mode.ftz == ftz && c.variant() == variants[i]) {
          cell = cell_of(*result, rankings.of(c), costs);
        }
      }
    }
  }
}

// Once for each variant, device and status, since the other modes mostly say the same.
std::string details_of(const Results& results) {
  std::string text;
  std::set<std::tuple<std::string, DeviceId, Status>> told;
  for (const CaseResult* result : results) {
    const Case& c = *result->subject;
    const Outcome& outcome = result->outcome();
    const bool skipped = outcome.status() == Status::skipped;
    // A pass has something to say only of how it was run; its `!` stands for the corpus.
    std::string said = outcome.status() == Status::pass ? "" : outcome.detail("\n      ");
    for (const Row* row : result->rounds) {
      if (said.empty() && row->outcome.status() == Status::pass) said = row->outcome.remark;
    }
    if (said.empty() ||
        !told.emplace(skipped ? "" : c.variant(), c.device(), outcome.status()).second)
      continue;
    const std::string who = c.variant() + ", " + title_of_mode(c);
    text += "  " + styled(who, result->fails_the_gate() ? Style::failure : Style::warning) + ": ";
    text += said + "\n";
  }
  return text;
}

}  // namespace

std::string problem_table(const Results& results, const Rankings& rankings) {
  std::set<Ftz> modes;
  std::map<std::tuple<DeviceId, std::string, int, bool>, Results> sections;
  for (const CaseResult* result : results) {
    const Case& c = *result->subject;
    modes.insert(c.mode.ftz);
    sections[{c.device(), c.mode.isa, c.mode.threads, c.all_threads}].push_back(result);
  }
  Grid grid{{Cell{}}};
  for (const Ftz ftz : modes) grid.back().push_back({"  FTZ " + name_of(ftz), Style::heading});
  const Costs costs = costs_of(results);
  for (const auto& [key, section] : sections) {
    add_section(section, modes, column_names(results, costs), costs, rankings, grid);
  }
  const Problem& problem = results.front()->subject->problem;
  return styled(title_of(problem), Style::heading) +
         (has_a_time(results) && problem.repeats() ? " (the input repeats)\n" : "\n") +
         aligned(grid) + details_of(results);
}

}  // namespace ulpgate
