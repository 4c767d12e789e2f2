// Each kernel meets the edge corpus once in a run, and what that has at each of its lengths.
#pragma once

#include <map>
#include <tuple>

#include "bench/exec/supervisor.h"

namespace ulpgate {

class Conformance {
 public:
  explicit Conformance(Supervisor& supervisor) : supervisor_(&supervisor) {}

  [[nodiscard]] bool is_known_for(const Case& c) const {
    return at_length_.contains(key_at_length(c));
  }
  // Cases of one problem are best tried together, since a worker builds their corpus once.
  void try_all(std::vector<const Case*> cases);
  // How the kernel of a case that has been tried failed, or why it was skipped. Null if it
  // conforms.
  [[nodiscard]] const Outcome* fault_of(const Case& c) const;
  [[nodiscard]] bool had_few_lengths(const Case& c) const {
    return at_length_.at(key_at_length(c)).had_few_lengths;
  }
  [[nodiscard]] std::optional<double> greatest_error(const Case& c) const {
    return fault_of(c) == nullptr ? at_length_.at(key_at_length(c)).corpus_err_ulp : std::nullopt;
  }

 private:
  using Key = std::tuple<Ftz, std::string, DeviceId, const Kernel*, std::string, int>;
  using Verdicts = std::map<Key, Reply>;

  static Key key_of(const Case& c, std::string inputs);
  static Key key_at_length(const Case& c);

  Reply& try_one(const Case& c);

  Supervisor* supervisor_;
  Verdicts on_corpus_;
  Verdicts at_length_;
};

}  // namespace ulpgate
