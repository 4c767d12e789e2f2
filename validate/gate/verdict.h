#pragma once

#include <optional>
#include <string>

#include "core/device.h"
#include "validate/judge.h"

namespace ulpgate {

// Proof that an output matched. Only the gate can make one, and a time cannot be made without one.
class Passed {
 public:
  [[nodiscard]] const Findings& findings() const { return findings_; }
  // Of the very calls that were judged.
  [[nodiscard]] const Elapsed& elapsed() const { return elapsed_; }

 private:
  friend class Gate;
  Passed(Findings findings, Elapsed elapsed)
      : findings_(std::move(findings)), elapsed_(std::move(elapsed)) {}

  Findings findings_;
  Elapsed elapsed_;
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
  // Anything but a wrong element: a stray write, a wrong mode, work that went on after the call.
  std::string damage{};
  std::optional<WrongElement> counterexample{};

  [[nodiscard]] std::string text(std::string_view line_break = "; ") const;
};

// Exactly one of the first two is set.
struct Verdict {
  std::optional<Passed> passed{};
  std::optional<Failed> failed{};
  // Of a batch, the call that failed.
  std::size_t call = 0;
};

}  // namespace ulpgate
