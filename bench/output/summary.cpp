#include "bench/output/summary.h"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "bench/output/terminal.h"
#include "core/text.h"

namespace ulpgate {
namespace {

using Group = std::vector<const CaseResult*>;
using Lines = std::vector<std::vector<Cell>>;

// The verdict names every one.
constexpr std::size_t kFailuresShown = 3;

// In the order of their first members. An empty name leaves a case out.
std::vector<Group> grouped_by(const std::vector<CaseResult>& results,
                              const std::function<std::string(const CaseResult&)>& name_for) {
  std::vector<Group> groups;
  std::map<std::string, std::size_t> position_of;
  for (const CaseResult& result : results) {
    const std::string name = name_for(result);
    if (name.empty()) continue;
    const auto [found, is_new] = position_of.try_emplace(name, groups.size());
    if (is_new) groups.emplace_back();
    groups[found->second].push_back(&result);
  }
  return groups;
}

std::string who_is(const Case& c) {
  return c.problem.op + " " + c.variant() + (c.on_cpu() ? "" : " (gpu)");
}

// Least for the problem that the HTML report takes as typical, on the fewest threads with FTZ off.
auto oddness_of(const Case& c) {
  const Problem& problem = c.problem;
  const Setting* direction = problem.find("direction");
  const Setting* ulps = problem.find(kUlps);
  return std::tuple(
      problem.types.dtype != Dtype::f32,
      std::abs(std::log2(static_cast<double>(std::max<std::uint64_t>(problem.n, 1))) - 20),
      problem.input != "normal",
      direction != nullptr && direction->text == (problem.op == "topk" ? "asc" : "desc"),
      ulps == nullptr ? 0 : ulps->value, c.mode.ftz, c.mode.threads);
}

// Null if none is wanted.
const CaseResult* typical_of(const Group& group,
                             const std::function<bool(const CaseResult&)>& is_wanted) {
  const CaseResult* typical = nullptr;
  for (const CaseResult* result : group) {
    if (!is_wanted(*result)) continue;
    if (typical == nullptr || oddness_of(*result->subject) < oddness_of(*typical->subject)) {
      typical = result;
    }
  }
  return typical;
}

std::string section(const std::string& heading, const std::string& body) {
  return body.empty() ? "" : styled(heading, Style::heading) + "\n" + body + "\n";
}

std::string failures_in(const std::vector<CaseResult>& results) {
  const std::vector<Group> culprits = grouped_by(results, [](const CaseResult& result) {
    return result.fails_the_gate() ? who_is(*result.subject) : "";
  });
  std::string text;
  for (std::size_t i = 0; i < std::min(culprits.size(), kFailuresShown); ++i) {
    const CaseResult& first = *culprits[i].front();
    const Case& c = *first.subject;
    text +=
        fmt::format("  {} in {}{}: {}, {}\n      {}\n", styled(who_is(c), Style::failure),
                    counted(culprits[i].size(), "case"), culprits[i].size() > 1 ? ", first" : "",
                    title_of(c.problem), title_of_mode(c), first.outcome().detail("\n      "));
  }
  if (culprits.size() > kFailuresShown) {
    text += fmt::format("  and {} more\n", culprits.size() - kFailuresShown);
  }
  return text;
}

// Its time over the best that may win; none if either has no time.
std::optional<double> ratio_of(const CaseResult& result, const Rankings& rankings) {
  const auto& places = rankings.of(*result.subject).places;
  if (!result.time_ns() || places.empty()) return std::nullopt;
  return *result.time_ns() / places.front().first;
}

Cell place_of(const CaseResult& result, const Ranking& ranking) {
  const std::string variant = result.subject->variant();
  if (contains(ranking.barred, variant)) return {"no place: it can be wrong", Style::warning};
  if (result.took_more_cores()) return {"no place: it took more cores", Style::warning};
  const auto own = std::find_if(ranking.places.begin(), ranking.places.end(),
                                [&](const auto& place) { return place.second == variant; });
  if (own == ranking.places.end()) return {"no place", Style::warning};
  const bool wins = contains(ranking.winners, variant);
  return {fmt::format("place {} of {}{}", own - ranking.places.begin() + 1, ranking.places.size(),
                      wins && ranking.winners.size() > 1 ? ", tied for first" : ""),
          wins ? Style::best : Style::plain};
}

std::string standing_of(const Group& own, const Rankings& rankings) {
  const std::string who = "  " + who_is(*own.front()->subject) + ": ";
  const CaseResult* typical =
      typical_of(own, [&](const CaseResult& each) { return ratio_of(each, rankings).has_value(); });
  if (typical == nullptr) {
    const auto any = [&](auto is_so) { return std::any_of(own.begin(), own.end(), is_so); };
    if (any([](const CaseResult* each) { return each->outcome().is_failure(); })) {
      return who + styled("no place: it is wrong", Style::warning) + "\n";
    }
    const bool is_timed = any([](const CaseResult* each) { return each->time_ns().has_value(); });
    return who + (is_timed ? "no place: no variant may win\n" : "skipped\n");
  }
  const Case& c = *typical->subject;
  const Ranking& ranking = rankings.of(c);
  const Cell place = place_of(*typical, ranking);
  const double ratio = ratio_of(*typical, rankings).value();
  std::string text = who + styled(place.text, place.style);
  if (ranking.places.front().second != c.variant()) {
    text += fmt::format(", {}x the time of {}", three_digits(ratio), ranking.places.front().second);
  } else if (ranking.places.size() > 1) {
    const auto& [next_ns, next] = ranking.places[1];
    text += fmt::format(", {}x the time of {}",
                        three_digits(ranking.places.front().first / next_ns), next);
  }
  double worst = ratio;
  for (const CaseResult* each : own) worst = std::max(worst, ratio_of(*each, rankings).value_or(0));
  if (worst > ratio) text += fmt::format("; at worst {}x the best's", three_digits(worst));
  return text +
         styled(fmt::format("\n      {}, {}", title_of(c.problem), title_of_mode(c)),
                Style::faint) +
         "\n";
}

std::string own_variants_in(const std::vector<CaseResult>& results, const Rankings& rankings) {
  std::string text;
  for (const Group& own : grouped_by(results, [](const CaseResult& result) {
         return result.subject->is_users() ? who_is(*result.subject) : "";
       })) {
    text += standing_of(own, rankings);
  }
  return text;
}

// The fastest of the problem's variants that went wrong as they say they do, in any mode.
std::string shortcut_in(const Group& rivals, const Problem& problem, const Rankings& rankings) {
  std::map<std::string, std::string_view> caveats;
  for (const CaseResult* result : rivals) {
    const Case& c = *result->subject;
    if (c.problem == problem && !c.caveat().empty() && contains(rankings.of(c).barred, c.variant()))
      caveats.emplace(c.variant(), c.caveat());
  }
  std::optional<std::pair<double, std::string>> fastest;
  for (const CaseResult* result : rivals) {
    const Case& c = *result->subject;
    if (c.problem != problem || !caveats.contains(c.variant())) continue;
    const std::pair entry(ratio_of(*result, rankings).value_or(std::numeric_limits<double>::max()),
                          c.variant());
    fastest = std::min(fastest.value_or(entry), entry);
  }
  return fastest ? fmt::format("{}: {}", fastest->second, caveats[fastest->second]) : "";
}

void shorten_last_column(Lines& lines) {
  const std::size_t start = start_of_column(lines, lines.front().size() - 1);
  const std::size_t room = std::max(terminal_width(), start + 40) - start;
  for (std::vector<Cell>& line : lines) {
    std::string& text = line.back().text;
    if (text.size() > room) text = filled(split(text, " "), " ", room - 4).front() + " ...";
  }
}

std::string advice_from(const std::vector<CaseResult>& results, const Rankings& rankings) {
  std::set<DeviceId> devices;
  for (const CaseResult& result : results) devices.insert(result.subject->device());
  Lines lines{{{"", Style::faint}}};
  for (const DeviceId device : devices) lines[0].push_back({"  " + name_of(device), Style::faint});
  lines[0].push_back({"the tempting shortcut, and what it gets wrong", Style::faint});

  const auto has_winner = [&](const CaseResult& result) {
    return !rankings.of(*result.subject).places.empty();
  };
  for (const Group& rivals :
       grouped_by(results, [](const CaseResult& result) { return result.subject->problem.op; })) {
    const CaseResult* typical = typical_of(rivals, has_winner);
    const Problem& problem = (typical == nullptr ? rivals.front() : typical)->subject->problem;
    std::vector<Cell>& line = lines.emplace_back();
    line.push_back({title_of_settings({.op = problem.op, .types = problem.types})});
    for (const DeviceId device : devices) {
      const CaseResult* here = typical_of(rivals, [&](const CaseResult& result) {
        const Case& c = *result.subject;
        return c.device() == device && c.problem == problem && has_winner(result);
      });
      line.push_back({"  none", Style::faint});
      if (here == nullptr) continue;
      const Ranking& ranking = rankings.of(*here->subject);
      line.back() = {(ranking.winners.size() > 1 ? "= " : "* ") + ranking.places.front().second,
                     Style::best};
    }
    line.push_back({shortcut_in(rivals, problem, rankings)});
  }
  shorten_last_column(lines);
  return aligned(lines) +
         styled(
             "  * the fastest that conforms, on a typical problem and the fewest threads    "
             "= tied with others",
             Style::faint) +
         "\n";
}

}  // namespace

std::string summary_of(const std::vector<CaseResult>& results, const Rankings& rankings) {
  if (results.empty()) return "";
  const bool has_ftz_off = std::any_of(results.begin(), results.end(), [](const CaseResult& each) {
    return each.subject->mode.ftz == Ftz::off;
  });
  return section("What failed", failures_in(results)) +
         section("Your variants", own_variants_in(results, rankings)) +
         section(has_ftz_off ? "What to use with FTZ off" : "What to use with FTZ on",
                 advice_from(results, rankings));
}

}  // namespace ulpgate
