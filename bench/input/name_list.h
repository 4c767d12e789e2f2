// Ordering the names of arrays, and listing them in a message.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ulpgate {

// Sorting by this puts h.2 before h.10. Different names have different keys.
std::string natural_key(std::string_view name);

// "'a', 'b' and 80 more". Those that are nearest to `wanted` come first.
std::string name_list(const std::vector<std::string>& names, std::string_view wanted = {});

}  // namespace ulpgate
