#pragma once

#include <string>
#include <string_view>

namespace ulpgate {

// As a JSON string, quotes included. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

// With the same replacement, as a file's name or a label may need.
std::string valid_utf8(std::string_view text);

}  // namespace ulpgate
