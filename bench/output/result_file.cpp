#include "bench/output/result_file.h"

#include "bench/output/csv.h"
#include "bench/output/resume.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {

ResultFile::ResultFile(std::string path, IfExists if_exists, const std::vector<Case>& cases,
                       RunInfo run, int rounds)
    : file_(std::move(path)), cases_(&cases), run_(std::move(run)) {
  if (file_.existed() && if_exists == IfExists::refuse) {
    throw UsageError("{} exists; add --force to overwrite it, or --resume to finish it",
                     quote(file_.path()));
  }
  Resumed resumed;
  if (file_.existed() && if_exists == IfExists::resume) {
    resumed = read_resumed(file_.path(), cases, run_, rounds);
  }
  file_.truncate(resumed.whole_bytes);
  if (resumed.whole_bytes == 0) file_.append(csv_record(result_columns()));
  if (resumed.needs_line_end) file_.append("\r\n");
  if (resumed.rows.empty()) return;
  run_.run_id = resumed.run_id;
  run_.label = resumed.label;
  rows_ = std::move(resumed.rows);
}

void ResultFile::add(const Row& row) {
  file_.append(csv_record(cells_of(row, (*cases_)[row.case_index], run_)));
  rows_.push_back(row);
}

}  // namespace ulpgate
