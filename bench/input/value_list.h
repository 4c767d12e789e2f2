#pragma once

#include <optional>
#include <string_view>

#include "core/names.h"
#include "validate/numbers/array.h"

namespace ulpgate {

struct ValueList {
  Array values{};
  // Each as it was written, in lower case.
  Names words{};
};

// Reads a list such as -0.0,1e-45,nan,0x7f800001, or a printout of one. Spaces, semicolons and
// brackets do as well as commas. Throws a UsageError that names `flag` and the value.
ValueList parse_value_list(std::string_view flag, std::string_view text, Dtype dtype);

// The length of the innermost lists of [[1, 2], [3, 4]]; none for a flat list. Throws a UsageError
// if they differ.
std::optional<std::uint64_t> cols_of_list(std::string_view flag, std::string_view text,
                                          Dtype dtype);

}  // namespace ulpgate
