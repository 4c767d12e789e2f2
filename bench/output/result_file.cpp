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
  if (!resumed.run_id.empty()) {
    run_.run_id = resumed.run_id;
    run_.label = resumed.label;
  }
  rows_ = std::move(resumed.rows);
  records_ = std::move(resumed.records);
  if (resumed.has_rows_to_retry) {
    file_.replace(csv_record(result_columns()) + all_records());
    return;
  }
  file_.truncate(resumed.whole_bytes);
  if (resumed.whole_bytes == 0) file_.append(csv_record(result_columns()));
  if (resumed.needs_line_end) file_.append("\r\n");
}

void ResultFile::add(const Row& row) {
  const auto record_of = [&](const Row& each) {
    return csv_record(cells_of(each, (*cases_)[each.case_index], run_));
  };
  bool takes_back = false;
  for (std::size_t i = 0; row.outcome.is_failure() && i < rows_.size(); ++i) {
    if (rows_[i].case_index != row.case_index || !rows_[i].outcome.timing()) continue;
    rows_[i] = {row.case_index, rows_[i].round, row.outcome, row.conforms};
    rows_[i].outcome.remark = fmt::format("it failed in round {}", row.round);
    records_[i] = record_of(rows_[i]);
    takes_back = true;
  }
  const std::string record = record_of(row);
  if (file_.reclaim() || (takes_back && file_.is_regular())) {
    file_.replace(csv_record(result_columns()) + all_records() + record);
  } else if (file_.is_regular()) {
    file_.append(record);
  }
  rows_.push_back(row);
  records_.push_back(record);
}

void ResultFile::finish() {
  if (file_.reclaim()) file_.append(csv_record(result_columns()) + all_records());
  if (!file_.is_regular()) file_.append(all_records());
  file_.sync();
}

std::string ResultFile::all_records() const { return join(records_, ""); }

}  // namespace ulpgate
