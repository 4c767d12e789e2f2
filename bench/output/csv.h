// RFC 4180 records.
#pragma once

#include <istream>
#include <optional>
#include <string>
#include <vector>

namespace ulpgate {

// With its line ending. A cell that a spreadsheet would run as a formula gets a leading
// apostrophe, and so does one that has one, which makes that reversible.
std::string csv_record(const std::vector<std::string>& cells);

struct CsvRecord {
  std::vector<std::string> cells{};
  // False if the text ended before the record's line did.
  bool has_line_end = false;
  // Where it starts.
  std::size_t line = 0;
  std::size_t offset = 0;
};

// Reads back what csv_record wrote, passing over blank rows and a byte-order mark.
class CsvReader {
 public:
  explicit CsvReader(std::istream& in) : in_(&in) {}

  // Throws a UsageError for a record of more than a megabyte.
  std::optional<CsvRecord> next();

 private:
  CsvRecord read_record();

  std::istream* in_;
  std::size_t line_ = 1;
  std::size_t offset_ = 0;
};

}  // namespace ulpgate
