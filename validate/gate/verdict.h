#pragma once

#include <optional>
#include <string>

#include "validate/judge.h"

namespace ulpgate {

// Proof that an output matched. Only the gate can make one, and a time cannot be made without one.
class Passed {
 public:
  [[nodiscard]] const Findings& findings() const { return findings_; }

 private:
  friend class Gate;
  explicit Passed(Findings findings) : findings_(std::move(findings)) {}

  Findings findings_;
};

struct Failed {
  Findings findings{};
  // Clauses joined by "; ", the counterexample or the reason first.
  std::string detail{};
  // The kernel wrote where it should not or left the mode wrong, so its process is not to be
  // trusted with another.
  bool did_damage = false;
};

// Exactly one of the two is set.
struct Verdict {
  std::optional<Passed> passed{};
  std::optional<Failed> failed{};
};

// index 3: got 0 (0x00000000), expected 1 (0x3f800000); input ...; 1 of 5 elements wrong
std::string describe_mismatch(const Findings& findings, ArrayView output);

}  // namespace ulpgate
