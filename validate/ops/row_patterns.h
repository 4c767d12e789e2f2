// The kinds of row that a language model has, and those on which kernels go wrong.
#pragma once

#include <span>
#include <string_view>

#include "ulpgate/rows.h"
#include "validate/numbers/array.h"

namespace ulpgate {

struct RowPlace;

struct RowPattern {
  std::string_view name;
  std::uint64_t (*element)(const RowPlace&, Random&);
};

// Those that show the most come first.
std::span<const RowPattern> row_patterns();
const RowPattern& row_pattern(std::string_view name);

// The rows take turns among the patterns, from `first` on. Each has values of its own.
Array rows_of_patterns(std::span<const RowPattern> patterns, std::size_t first, Dtype dtype,
                       Rows rows, std::uint64_t seed);

}  // namespace ulpgate
