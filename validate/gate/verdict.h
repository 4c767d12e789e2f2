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

// A counterexample as it is reported.
struct WrongElement {
  std::string output{};
  std::uint64_t index = 0;
  std::string got{};
  std::string got_bits{};
  std::string expected{};
  std::string expected_bits{};
  // The part of the input that explains it.
  std::string input{};
  // Of the elements of all the outputs.
  std::uint64_t wrong = 0;
  std::uint64_t of = 0;
  bool unwritten = false;

  // The output's name and a space, unless it is the main one.
  [[nodiscard]] std::string output_prefix() const;
  // index 3: got 0 (0x00000000), expected 1 (0x3f800000); input ...; 1 of 5 elements wrong
  // `line_break` stands before the input.
  [[nodiscard]] std::string text(std::string_view line_break = "; ") const;
};

// At least one of `damage` and `counterexample` is set.
struct Failed {
  Findings findings{};
  // The kernel wrote where it should not or left the mode wrong, so its process is not to be
  // trusted with another.
  std::string damage{};
  std::optional<WrongElement> counterexample{};

  [[nodiscard]] std::string text(std::string_view line_break = "; ") const;
};

// Exactly one of the two is set.
struct Verdict {
  std::optional<Passed> passed{};
  std::optional<Failed> failed{};
};

}  // namespace ulpgate
