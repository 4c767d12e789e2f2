#include "bench/output/csv.h"

#include <gtest/gtest.h>

#include <fstream>
#include <set>
#include <sstream>

#include "bench/output/result_format.h"
#include "core/text.h"
#include "validate/numbers/random.h"

extern const char* const kFixtures;

namespace ulpgate {
namespace {

TEST(Csv, QuotesAndDefusesCells) {
  EXPECT_EQ(csv_record({"a", "", "b,c", "say \"x\"", "=1+1", "'q"}),
            "a,,\"b,c\",\"say \"\"x\"\"\",'=1+1,''q\r\n");
}

TEST(Csv, ReadsBackAnyCells) {
  const std::vector<std::string> pieces{"a", ",", "\"", "\r", "\n", "'", "=", "-", " ", "\xc3\xa9"};
  Random random(3);
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<std::string> cells{"first", "", "", ""};
    for (int i = 0; i < 8; ++i) cells[1 + random.below(3)] += random.pick(pieces);
    std::istringstream text(csv_record(cells) + csv_record({"next"}));
    CsvReader reader(text);
    ASSERT_EQ(reader.next().value().cells, cells);
    ASSERT_EQ(reader.next().value().cells, std::vector<std::string>{"next"});
    ASSERT_FALSE(reader.next());
  }
}

// A file that a release wrote must open, whole, in every later one.
TEST(ResultFormat, ReadsAFileOfSchema1) {
  std::ifstream file(std::string(kFixtures) + "/schema1.csv", std::ios::binary);
  CsvReader reader(file);
  const std::vector<std::string> header = reader.next().value().cells;
  for (const std::string& column : header) EXPECT_TRUE(contains(result_columns(), column));

  std::set<Status> statuses;
  while (const auto record = reader.next()) {
    ASSERT_EQ(record->cells.size(), header.size());
    Cells cells;
    for (std::size_t i = 0; i < header.size(); ++i) cells[header[i]] = record->cells[i];
    const Outcome outcome = Outcome::from_cells(cells);
    statuses.insert(outcome.status());
    for (const auto& [column, text] : outcome.to_cells()) {
      // Only the Python package takes the words of an older file apart.
      if (column == "detail" || !contains(header, column)) continue;
      EXPECT_EQ(text, cells[column]);
    }
  }
  EXPECT_EQ(statuses, (std::set{Status::pass, Status::mismatch, Status::skipped}));
}

}  // namespace
}  // namespace ulpgate
