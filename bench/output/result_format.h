// The columns of a result file, and a row's cells.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "bench/exec/outcome.h"
#include "bench/exec/sampling.h"
#include "bench/plan/case.h"

namespace ulpgate {

inline constexpr const char* kSchema = "1";
// How times are taken. It changes whenever new ones can no longer be pooled with old.
inline constexpr const char* kMethod = "judged";

// Released as columns of the result file and as keys of corpus.json. All others go in `params`.
inline constexpr std::array<std::string_view, 2> kParametersWithColumns{"order", "direction"};

const std::vector<std::string>& result_columns();

// What all rows of one run share.
struct RunInfo {
  std::string run_id{};
  std::string label{};
  std::string selection{};
  Devices devices{};
  std::string shard{};
  // The rows that the finished run has, by which a reader knows one that stopped early.
  std::size_t planned = 0;
};

// A hash of the cases and of how long they are timed, by which --resume knows its own file.
std::string selection_hash(const std::vector<Case>& cases, Budget budget);

// In the order of result_columns().
std::vector<std::string> cells_of(const Row& row, const Case& c, const RunInfo& run);

}  // namespace ulpgate
