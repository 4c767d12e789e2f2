#pragma once

#include "bench/output/output_file.h"
#include "bench/output/result_format.h"

namespace ulpgate {

enum class IfExists : std::uint8_t { refuse, overwrite, resume };

// The CSV file of a run. It holds whole rows only, whenever the run stops.
class ResultFile {
 public:
  // Throws a UsageError, and then has changed nothing in an existing file.
  ResultFile(std::string path, IfExists if_exists, const std::vector<Case>& cases, RunInfo run,
             int rounds);

  // A failure also takes the place of the times that its case has from other rounds.
  void add(const Row& row);
  // Also after an interruption. A pipe gets its rows only now, since none could be taken back.
  void finish();

  [[nodiscard]] const std::string& path() const { return file_.path(); }
  [[nodiscard]] const RunInfo& run() const { return run_; }
  // Those that were resumed too.
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }

 private:
  [[nodiscard]] std::string all_records() const;

  OutputFile file_;
  const std::vector<Case>* cases_;
  RunInfo run_;
  std::vector<Row> rows_;
  // For each row.
  std::vector<std::string> records_;
};

}  // namespace ulpgate
