#pragma once

#include <map>
#include <optional>
#include <string>

#include "bench/plan/case.h"
#include "validate/gate/task.h"

namespace ulpgate {

enum class Status : std::uint8_t { pass, mismatch, error, skipped };
std::string name_of(Status status);

// Cells of the result file, by column.
using Cells = std::map<std::string, std::string>;

// Where a fault showed. A mismatch in `timing` is one that the first call did not have.
enum class Phase : std::uint8_t { corpus, input, timing };
std::string name_of(Phase phase);

// Why a case has no time, or for one that has, how its kernel failed the corpus.
struct Fault {
  Phase phase = Phase::input;
  // Anything but a wrong element: a crash, a stray write.
  std::string reason{};
  std::optional<WrongElement> counterexample{};
  // A shell command.
  std::string reproduce{};
};

struct Timing {
  double time_ns = 0;
  double noise = 0;
  std::uint64_t samples = 0;
  double items_per_s = 0;
  double bytes_per_s = 0;
  double limit_frac = 0;
  std::optional<std::uint64_t> throttled{};
  // How many the kernel kept busy, if that is more than its mode has threads.
  std::optional<double> cores{};
};

// Whether a kernel's bits stayed the same. What was not tried is unset.
struct Sameness {
  std::optional<bool> on_repeat{};
  std::optional<bool> on_any_threads{};
  std::optional<bool> in_any_batch{};

  // "on a second call and for a row alone", or nothing.
  [[nodiscard]] std::string differences(SameBits among = kAlwaysSameBits) const;
};

// What became of one case. Every output is written from these, and one can hold a timing only if
// it was made from the gate's verdict, which is also the only source of a kernel's time.
class Outcome {
 public:
  static Outcome passed(const Passed& verdict, std::string digest);
  static Outcome timed(const Passed& first, std::string digest, const Timing& timing);
  static Outcome mismatch(const Failed& verdict);
  // For an output made elsewhere, which never has a time.
  static Outcome of_claim(const Task& task, const Findings& findings);
  static Outcome error(std::string reason);
  // The error of a worker that got SIGKILL, which may have come from outside.
  static Outcome killed();
  static Outcome skipped(std::string reason);

  // For a worker's reply and for a resumed file. Reading throws a UsageError for a malformed
  // number, and for a time beside a status other than `pass`.
  [[nodiscard]] Cells to_cells() const;
  static Outcome from_cells(const Cells& cells);

  [[nodiscard]] Status status() const { return status_; }
  [[nodiscard]] bool is_failure() const {
    return status_ == Status::mismatch || status_ == Status::error;
  }
  // Whether it may say more of the machine at that moment than of the kernel.
  [[nodiscard]] bool is_worth_retrying() const;
  // The case's caveat, unless this has a fault that it does not excuse.
  [[nodiscard]] std::string_view caveat_of(const Case& c) const {
    return fault && !fault->reason.empty() ? c.caveat_for_damage() : c.caveat();
  }
  [[nodiscard]] bool fails_the_gate(const Case& c) const {
    return is_failure() && caveat_of(c).empty();
  }
  [[nodiscard]] const std::optional<Timing>& timing() const { return timing_; }
  [[nodiscard]] std::optional<std::uint64_t> mismatches() const { return mismatches_; }
  [[nodiscard]] std::optional<double> max_err_ulp() const { return max_err_ulp_; }
  [[nodiscard]] std::optional<std::uint64_t> flushed() const { return flushed_; }
  // Of the output on the case's own input. Empty unless it passed.
  [[nodiscard]] const std::string& digest() const { return digest_; }

  // All of the below in words. `line_break` stands before the input and before the command.
  [[nodiscard]] std::string detail(std::string_view line_break = "; ") const;

  // How the time was taken, or why the case was skipped.
  std::string remark{};
  // Every failure has one.
  std::optional<Fault> fault{};
  Sameness sameness{};

 private:
  explicit Outcome(Status status) : status_(status) {}
  Outcome(Status status, const Findings& findings);

  Status status_;
  std::optional<std::uint64_t> mismatches_;
  std::optional<double> max_err_ulp_;
  std::optional<std::uint64_t> flushed_;
  std::optional<Timing> timing_;
  std::string digest_;
};

// One case in one round.
struct Row {
  // The position of its case in the selection.
  std::size_t case_index = 0;
  int round = 1;
  Outcome outcome;
  // Unknown for a kernel that cannot run here.
  std::optional<bool> conforms{};
  std::optional<double> corpus_err_ulp{};
};

}  // namespace ulpgate
