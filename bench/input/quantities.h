// Numbers as they are typed after a flag. Each throws a UsageError that names the flag.
#pragma once

#include <cstdint>
#include <string_view>

namespace ulpgate {

// 1048576, 1e6 or 2^20
std::uint64_t parse_count(std::string_view flag, std::string_view text, std::uint64_t lowest,
                          std::uint64_t highest);

// 0.1 or 0.1s
double parse_seconds(std::string_view flag, std::string_view text);

double parse_real(std::string_view flag, std::string_view text);

// Throws a UsageError if the items of a list are rather one number with commas in it: 1,048,576.
void refuse_digit_groups(std::string_view flag, std::string_view list);

}  // namespace ulpgate
