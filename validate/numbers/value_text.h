// Single values as text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "ulpgate/types.h"

namespace ulpgate {

// An integer, or the shortest decimal that reads back to the same value: 0.1, -0, inf, -nan.
std::string decimal_text(Dtype dtype, std::uint64_t bits);

// 0x3f80, with as many digits as the type has.
std::string bits_text(Dtype dtype, std::uint64_t bits);

// 1 (0x3f80)
std::string value_text(Dtype dtype, std::uint64_t bits);

// Reads what strtod reads, rounding once to the float type `dtype`.
std::optional<std::uint64_t> parse_float(Dtype dtype, const std::string& text);

}  // namespace ulpgate
