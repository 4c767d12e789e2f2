#pragma once

#include "bench/output/result_format.h"

namespace ulpgate {

// What an unfinished result file holds.
struct Resumed {
  // Without those that are to be tried again.
  std::vector<Row> rows{};
  // For each row.
  std::vector<std::string> records{};
  bool has_rows_to_retry = false;
  // Those of the run that is being finished, if it wrote a row.
  std::string run_id{};
  std::string label{};
  // The length of the file without a row that was cut off.
  std::uint64_t whole_bytes = 0;
  // An editor has taken the line ending from the last row.
  bool needs_line_end = false;
};

// Throws a UsageError unless the rows are of this executable, seed, selection and hardware.
Resumed read_resumed(const std::string& path, const std::vector<Case>& cases, const RunInfo& run,
                     int rounds);

}  // namespace ulpgate
