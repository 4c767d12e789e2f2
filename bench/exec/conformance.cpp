#include "bench/exec/conformance.h"

#include "bench/exec/reproduce.h"

namespace ulpgate {
namespace {

Reply conform(Job job, const Case& c, Supervisor& supervisor) {
  Reply reply = supervisor.ask({job, c});
  if (reply.outcome && reply.outcome->is_failure()) {
    reply.outcome->fault->phase = Phase::corpus;
    add_command(reply, c, supervisor.timeout());
  }
  return reply;
}

}  // namespace

// A GPU's mode is in its code, so a kernel that serves both is the same in each.
Conformance::Key Conformance::key_of(const Case& c, std::string inputs) {
  const Ftz ftz = c.on_cpu() ? c.mode.ftz : c.kernel->options.ftz.value_or(Ftz::off);
  return {ftz, std::move(inputs), c.device(), c.kernel, c.mode.isa, c.mode.threads};
}

// Problems that differ only in their input share the corpus at their length.
Conformance::Key Conformance::key_at_length(const Case& c) {
  return key_of(c, name_of(with_input(c.problem, "")));
}

void Conformance::try_all(std::vector<const Case*> cases) {
  // A CPU's worker lasts for one mode or until a kernel fails, so those that may well fail come
  // last.
  const auto place = [](const Case* c) {
    return std::tuple(c->device(), c->on_cpu() && c->mode.ftz == Ftz::on, !c->caveat().empty());
  };
  std::stable_sort(cases.begin(), cases.end(),
                   [&](const Case* a, const Case* b) { return place(a) < place(b); });
  for (const Case* c : cases) {
    if (is_known_for(*c)) continue;
    Reply& verdict = try_one(*c);
    // A trial ends at its first failure. One that a stated bound excuses must not hide a worse one.
    if (!verdict.outcome || !verdict.outcome->is_failure() || !c->is_excused_by_its_bound())
      continue;
    Case as_stated = *c;
    as_stated.problem = c->kernel->as_stated(c->problem).value();
    if (const Reply& by_its_own = try_one(as_stated); by_its_own.outcome) verdict = by_its_own;
  }
}

Reply& Conformance::try_one(const Case& c) {
  const auto [known, is_unknown] = at_length_.try_emplace(key_at_length(c));
  Reply& verdict = known->second;
  if (!is_unknown) return verdict;
  const auto [of_kind, is_new] = on_corpus_.try_emplace(key_of(c, name_of_kind(c.problem)));
  if (is_new) of_kind->second = conform(Job::conform, c, *supervisor_);
  verdict = of_kind->second;
  if (!verdict.outcome) verdict.outcome = conform(Job::conform_at_length, c, *supervisor_).outcome;
  return verdict;
}

const Outcome* Conformance::fault_of(const Case& c) const {
  const std::optional<Outcome>& fault = at_length_.at(key_at_length(c)).outcome;
  return fault ? &*fault : nullptr;
}

}  // namespace ulpgate
