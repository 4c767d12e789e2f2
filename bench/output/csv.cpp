#include "bench/output/csv.h"

#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

constexpr std::size_t kLongestRecord = std::size_t{1} << 20;

std::string csv_cell(std::string cell) {
  if (cell.find_first_of("=+-@\t\r'") == 0) cell.insert(0, "'");
  if (cell.find_first_of(",\"\r\n") == std::string::npos) return cell;
  return '"' + join(split(cell, "\""), "\"\"") + '"';
}

}  // namespace

std::string csv_record(const std::vector<std::string>& cells) {
  std::vector<std::string> written;
  written.reserve(cells.size());
  for (const std::string& cell : cells) written.push_back(csv_cell(cell));
  return join(written, ",") + "\r\n";
}

std::optional<CsvRecord> CsvReader::next() {
  while (in_->peek() != std::istream::traits_type::eof()) {
    CsvRecord record = read_record();
    for (std::string& cell : record.cells) {
      if (cell.starts_with(kByteOrderMark)) cell.erase(0, kByteOrderMark.size());
      if (cell.starts_with('\'')) cell.erase(0, 1);
    }
    if (!trim(join(record.cells, "")).empty()) return record;
  }
  return std::nullopt;
}

CsvRecord CsvReader::read_record() {
  CsvRecord record{.cells = {""}, .line = line_, .offset = offset_};
  bool quoted = false;
  char previous = 0;
  for (char c = 0; !record.has_line_end && in_->get(c); previous = c) {
    if (++offset_ - record.offset > kLongestRecord) {
      throw UsageError("line {} starts a row past the limit of {}", record.line,
                       counted(kLongestRecord, "byte"));
    }
    if (c == '\n' || (c == '\r' && in_->peek() != '\n')) ++line_;
    if (c == '"') {
      // The second of two quotes within quotes is one.
      if (!quoted && previous == '"') record.cells.back() += c;
      quoted = !quoted;
    } else if (quoted || (c != ',' && c != '\r' && c != '\n')) {
      record.cells.back() += c;
    } else if (c == ',') {
      record.cells.emplace_back();
    } else {
      record.has_line_end = c == '\n' || in_->peek() != '\n';
    }
  }
  return record;
}

}  // namespace ulpgate
