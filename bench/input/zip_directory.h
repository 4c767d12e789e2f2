// The zip format, of which a .npz file is one. Errors are UsageErrors that do not name the file.
#pragma once

#include <istream>
#include <vector>

#include "bench/input/member.h"

namespace ulpgate {

inline constexpr std::uint64_t kZipDeflated = 8;

bool starts_like_zip(std::string_view start);

// Reads only the directory at the end of the file. The names are without their ".npy".
std::vector<Member> zip_members(std::istream& in, std::uint64_t file_size);

// Where a member's packed bytes start. Refuses one that cannot be unpacked.
std::uint64_t zip_data_offset(std::istream& in, const Member& member);

}  // namespace ulpgate
