#pragma once

#include <map>
#include <optional>
#include <string>

#include "validate/gate/verdict.h"

namespace ulpgate {

enum class Status : std::uint8_t { pass, mismatch, error, skipped };
std::string name_of(Status status);

// Cells of the result file, by column.
using Cells = std::map<std::string, std::string>;

// Starts the part of a detail that is about the corpus and not about the case's own input.
inline constexpr const char* kOnTheCorpus = "on the edge corpus, ";

struct Timing {
  double time_ns = 0;
  double noise = 0;
  std::uint64_t samples = 0;
  double items_per_s = 0;
  double bytes_per_s = 0;
  double limit_frac = 0;
  std::optional<std::uint64_t> throttled{};
};

// What became of one case. Every output is written from these, and one can hold a timing only if
// it was made from the gate's verdicts on the calls before and after it.
class Outcome {
 public:
  static Outcome passed(const Passed& verdict);
  static Outcome timed(const Passed& before, const Passed& after, const Timing& timing);
  static Outcome mismatch(const Failed& verdict);
  // For an output made elsewhere, which never has a time.
  static Outcome of_claim(const Findings& findings, ArrayView claim);
  static Outcome error(std::string reason);
  static Outcome skipped(std::string reason);

  // For a worker's reply and for a resumed file. Reading throws a UsageError for a malformed
  // number, and for a time beside a status other than `pass`.
  [[nodiscard]] Cells to_cells() const;
  static Outcome from_cells(const Cells& cells);

  [[nodiscard]] Status status() const { return status_; }
  [[nodiscard]] bool is_failure() const {
    return status_ == Status::mismatch || status_ == Status::error;
  }
  [[nodiscard]] const std::optional<Timing>& timing() const { return timing_; }
  [[nodiscard]] std::optional<std::uint64_t> mismatches() const { return mismatches_; }
  [[nodiscard]] std::optional<double> max_err_ulp() const { return max_err_ulp_; }
  [[nodiscard]] std::optional<std::uint64_t> flushed() const { return flushed_; }
  [[nodiscard]] const std::string& detail() const { return detail_; }

  // Appends a clause to the detail.
  Outcome& add_detail(const std::string& clause);
  void prefix_detail(std::string_view words) { detail_.insert(0, words); }

 private:
  Outcome(Status status, std::string detail) : status_(status), detail_(std::move(detail)) {}
  Outcome(Status status, std::string detail, const Findings& findings);

  Status status_;
  std::string detail_;
  std::optional<std::uint64_t> mismatches_;
  std::optional<double> max_err_ulp_;
  std::optional<std::uint64_t> flushed_;
  std::optional<Timing> timing_;
};

// One case in one round.
struct Row {
  // The position of its case in the selection.
  std::size_t case_index = 0;
  int round = 1;
  Outcome outcome;
  // Unknown for a kernel that cannot run here.
  std::optional<bool> conforms{};
};

}  // namespace ulpgate
