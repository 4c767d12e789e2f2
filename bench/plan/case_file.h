#pragma once

#include "bench/plan/case.h"
#include "bench/plan/problems.h"

namespace ulpgate {

// The cases that a file names, one a line. A case on a .npy file is looked for in `files`.
// Throws a UsageError that names the line.
std::vector<Case> read_case_file(const std::string& path, const std::vector<InputFile>& files,
                                 const Names& gpus, const Devices& devices);

}  // namespace ulpgate
