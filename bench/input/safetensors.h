// The safetensors format: a length, a header in JSON, and the tensors' bytes.
#pragma once

#include <istream>
#include <vector>

#include "bench/input/member.h"

namespace ulpgate {

// Reads only the header, and checks it against the file's size. Throws a UsageError that does not
// name the file.
std::vector<Member> safetensors_members(std::istream& in, std::uint64_t file_size);

}  // namespace ulpgate
