// The argument FILE or FILE:NAME.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ulpgate {

// Whether an argument that may also be a name or a list of values is meant as a file.
bool names_a_file(std::string_view argument);

// The path on disk, without any :NAME.
std::string file_of(std::string_view argument);

struct ArrayAddress {
  std::string file{};
  std::optional<std::string> name{};

  // The file is the longest part that exists. In the name, \xNN stands for a byte.
  static ArrayAddress parse(std::string_view argument);

  // An argument that `parse` turns back into this, and that can stand in a list.
  [[nodiscard]] std::string argument() const;
};

}  // namespace ulpgate
