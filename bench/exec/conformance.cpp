#include "bench/exec/conformance.h"

#include <tuple>

#include "bench/exec/reproduce.h"
#include "core/text.h"

namespace ulpgate {
namespace {

// A worker builds a corpus once, and lasts for one mode or until a kernel fails. So kernels that
// share both are together, and those that are known to fail come last.
auto conformance_key(const Case& c) {
  return std::tuple(c.mode.ftz, name_of_kind(c.problem), c.device(), !c.caveat().empty(), c.kernel,
                    c.mode.isa, c.mode.threads);
}

// Problems that differ only in their input share the corpus at their length.
std::string length_key(Problem problem) {
  problem.input.clear();
  std::erase_if(problem.settings, [](const Setting& each) { return each.role == Role::bound; });
  return name_of(problem);
}

std::optional<Outcome> conform(Job job, const Case& c, Supervisor& supervisor) {
  Reply reply = supervisor.ask({job, c});
  if (reply.outcome && reply.outcome->is_failure()) {
    reply.outcome->fault->phase = Phase::corpus;
    add_command(reply, c, supervisor.timeout());
  }
  return std::move(reply.outcome);
}

}  // namespace

std::map<std::size_t, Outcome> try_corpus(const std::vector<Case>& cases,
                                          const std::set<std::size_t>& positions,
                                          Supervisor& supervisor, const Observers& observers) {
  using ByLength = std::map<std::string, std::vector<std::size_t>>;
  std::map<decltype(conformance_key(Case{})), ByLength> needed;
  for (const std::size_t i : positions) {
    needed[conformance_key(cases[i])][length_key(cases[i].problem)].push_back(i);
  }
  std::map<std::size_t, Outcome> faults;
  std::size_t done = 0;
  for (const auto& [key, lengths] : needed) {
    const Case& any = cases[lengths.begin()->second.front()];
    observers.on_step(
        {"edge corpus", join(words_of(kind_of(any.problem)), " "), done++, needed.size()});
    const std::optional<Outcome> at_any_length = conform(Job::conform, any, supervisor);
    for (const auto& [length, alike] : lengths) {
      const std::optional<Outcome> fault =
          at_any_length ? at_any_length
                        : conform(Job::conform_at_length, cases[alike.front()], supervisor);
      if (!fault) continue;
      for (const std::size_t i : alike) faults.emplace(i, *fault);
    }
  }
  return faults;
}

}  // namespace ulpgate
