#include "bench/output/resume.h"

#include <filesystem>
#include <fstream>
#include <set>

#include "bench/input/quantities.h"
#include "bench/output/csv.h"
#include "bench/output/json.h"
#include "bench/output/provenance.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

void require_same(Cells& cells, const std::string& column, const std::string& ours,
                  std::string_view what = "") {
  if (cells[column] == valid_utf8(ours)) return;
  throw UsageError("it is from another {}: {} there, {} here", what.empty() ? column : what,
                   quote(cells[column]), quote(ours));
}

class RowReader {
 public:
  RowReader(const std::vector<Case>& cases, const RunInfo& run, int rounds)
      : cases_(cases), run_(run), rounds_(static_cast<std::uint64_t>(rounds)) {
    for (std::size_t i = 0; i < cases.size(); ++i) {
      const Case& c = cases[i];
      index_of_[{valid_utf8(name_of(c)), c.on_cpu() ? "" : std::to_string(c.gpu)}] = i;
    }
  }

  void read(const CsvRecord& record, Resumed& resumed) {
    const std::vector<std::string>& columns = result_columns();
    if (record.cells.size() != columns.size()) {
      throw UsageError("it has {}, not {}", counted(record.cells.size(), "cell"), columns.size());
    }
    Cells cells;
    for (std::size_t i = 0; i < columns.size(); ++i) cells[columns[i]] = record.cells[i];
    const std::size_t index = case_of(cells);

    const std::uint64_t round = parse_count("round", cells["round"], 1, kMaxElements);
    if (round > rounds_)
      throw UsageError("it is of round {}; give the first run's --rounds", round);
    if (!seen_.emplace(round, index).second) throw UsageError("it repeats an earlier row");
    Outcome outcome = Outcome::from_cells(cells);
    if (outcome.status() == Status::pass && !outcome.timing()) throw UsageError("its time is gone");
    std::optional<bool> conforms;
    if (outcome.status() != Status::skipped || !cells["conforms"].empty()) {
      conforms = choose_name("conforms", cells["conforms"], {"no", "yes"}) == 1;
    }
    resumed.run_id = cells["run_id"];
    resumed.label = cells["label"];
    if (outcome.is_worth_retrying()) {
      resumed.has_rows_to_retry = true;
      return;
    }
    resumed.rows.push_back({index, static_cast<int>(round), std::move(outcome), conforms});
    resumed.records.push_back(csv_record(record.cells));
  }

 private:
  std::size_t case_of(Cells& cells) const {
    require_same(cells, "schema", kSchema);
    const auto found = index_of_.find({cells["case"], cells["gpu"]});
    if (found != index_of_.end()) {
      require_same(cells, "commit", origin_of(cases_[found->second], run_.devices).commit);
    }
    if (cells["executable"] != executable_hash()) {
      throw UsageError(
          "it is from another executable: this one has been rebuilt, or has other libraries");
    }
    if (cases_.empty()) throw UsageError("it is from another selection, since this shard is empty");
    require_same(cells, "seed", std::to_string(cases_.front().problem.seed));
    if (!run_.label.empty()) require_same(cells, "label", run_.label);
    if (cells["selection"] != run_.selection || found == index_of_.end()) {
      throw UsageError(
          "it is from another selection; give the first run's selectors and "
          "--benchmark_min_time");
    }
    const Case& c = cases_[found->second];
    require_same(cells, "hardware", run_.devices.usable.at(c.device()).hardware);
    if (c.all_threads) {
      require_same(cells, "threads", std::to_string(c.mode.threads), "hardware, by its threads");
    }
    return found->second;
  }

  const std::vector<Case>& cases_;
  const RunInfo& run_;
  std::uint64_t rounds_;
  // By the cells `case` and `gpu`.
  std::map<std::pair<std::string, std::string>, std::size_t> index_of_;
  std::set<std::pair<std::uint64_t, std::size_t>> seen_;
};

std::optional<std::string> fault_of_header(const std::vector<std::string>& cells) {
  const std::vector<std::string>& columns = result_columns();
  if (cells.size() == 1 && cells.front().find_first_of(";\t") != std::string::npos) {
    return "its separator is a semicolon or a tab; save it with commas";
  }
  for (std::size_t i = 0; i < std::min(cells.size(), columns.size()); ++i) {
    if (lower_case(trim(cells[i])) == columns[i]) continue;
    return fmt::format(
        "column {} is {} and not '{}'; remove any title, and keep the columns in order", i + 1,
        quote(cells[i]), columns[i]);
  }
  if (cells.size() == columns.size()) return std::nullopt;
  return fmt::format("it has {} and not {}{}", counted(cells.size(), "column"), columns.size(),
                     cells.size() < columns.size()
                         ? "; if an earlier release began it, finish it with that one"
                         : "");
}

// The last cell is the executable's hash, which has a fixed length.
bool is_cut_off(const CsvRecord& record) {
  if (record.has_line_end) return false;
  const std::vector<std::string>& cells = record.cells;
  if (cells.size() != result_columns().size()) return cells.size() < result_columns().size();
  return cells.back().size() < executable_hash().size();
}

Resumed read_rows(const std::string& path, const std::vector<Case>& cases, const RunInfo& run,
                  int rounds) {
  std::ifstream in(path, std::ios::binary);
  if (!in) throw UsageError("it cannot be read");
  CsvReader reader(in);
  const std::optional<CsvRecord> header = reader.next();
  if (!header) return {};
  if (const auto fault = fault_of_header(header->cells)) {
    throw UsageError("line {} is not the header that ulpgate writes, so new rows would not fit: {}",
                     header->line, *fault);
  }

  Resumed resumed{.whole_bytes = std::filesystem::file_size(path),
                  .needs_line_end = !header->has_line_end};
  RowReader rows(cases, run, rounds);
  while (const std::optional<CsvRecord> record = reader.next()) {
    // A stray quote also runs to the end, but takes whole rows with it.
    if (is_cut_off(*record) && !contains(record->cells.back(), '\n')) {
      resumed.whole_bytes = record->offset;
      break;
    }
    resumed.needs_line_end = !record->has_line_end;
    try {
      rows.read(*record, resumed);
    } catch (const UsageError& error) {
      throw UsageError("line {}: {}", record->line, error.what());
    }
  }
  return resumed;
}

}  // namespace

Resumed read_resumed(const std::string& path, const std::vector<Case>& cases, const RunInfo& run,
                     int rounds) {
  try {
    return read_rows(path, cases, run, rounds);
  } catch (const UsageError& error) {
    throw UsageError("cannot resume {}: {}", quote(path), error.what());
  }
}

}  // namespace ulpgate
