// The header of NumPy's .npy format, versions 1 to 3.
#pragma once

#include <istream>
#include <string_view>

#include "bench/input/array_header.h"

namespace ulpgate {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

// Leaves `in` at the first element. Throws a UsageError that does not name the file.
ArrayHeader read_npy_header(std::istream& in);

}  // namespace ulpgate
