// The input families and the edge corpus of the operations on rows.
#pragma once

#include "core/names.h"
#include "ulpgate/rows.h"
#include "validate/numbers/array.h"

namespace ulpgate {

Names row_families();
Array generate_rows(const std::string& family, Dtype dtype, Rows rows, std::uint64_t seed);

struct RowInput {
  Array x;
  std::size_t cols;
};
std::vector<RowInput> row_corpus(Dtype dtype);

// Rows of one pattern after another. A shape that is timed meets at least this many.
inline constexpr std::size_t kHardestRows = 6;
Array hard_rows(Dtype dtype, Rows rows, std::size_t first_pattern);

}  // namespace ulpgate
