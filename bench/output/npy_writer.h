#pragma once

#include <string>

#include "validate/numbers/array.h"

namespace ulpgate {

// Replaces the file with a flat array that numpy.load reads. NumPy has no bf16, so that is written
// as uint16. Throws a UsageError that names the file.
void write_npy(const std::string& path, ArrayView values);

}  // namespace ulpgate
