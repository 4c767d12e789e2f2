// Single values as text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "validate/numbers/array.h"

namespace ulpgate {

// A whole number of up to 20 digits in full. Any other is the shortest decimal that reads back to
// the same value, in f32 for a narrower type too: 0.1, -0, inf, -nan.
std::string decimal_text(Dtype dtype, std::uint64_t bits);

// 0x3f80, with as many digits as the type has.
std::string bits_text(Dtype dtype, std::uint64_t bits);

// 1 (0x3f80)
std::string value_text(Dtype dtype, std::uint64_t bits);

// The same for an element of any type. A complex one is 1+2j (0x3f800000+0x40000000j).
std::string bits_text(ArrayView values, std::size_t index);
std::string value_text(ArrayView values, std::size_t index);

// Reads what strtod reads, rounding once to the float type `dtype`. None for a NaN, an
// infinity or a sign that the type does not have.
std::optional<std::uint64_t> parse_float(Dtype dtype, const std::string& text);

}  // namespace ulpgate
