// Numbers as they are typed after a flag. Each throws a UsageError that names the flag.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace ulpgate {

// 1048576, 1e6 or 2^20
std::uint64_t parse_count(std::string_view flag, std::string_view text, std::uint64_t lowest,
                          std::uint64_t highest);

struct Size {
  std::uint64_t n = 0;
  // The last axis, if there are several.
  std::optional<std::uint64_t> cols{};

  [[nodiscard]] bool has_rows() const { return cols.value_or(n) != n; }
  bool operator==(const Size&) const = default;
};

// A count, or a shape like 16x50257.
Size parse_size(std::string_view flag, std::string_view text, std::uint64_t highest);

// 0.1 or 0.1s
double parse_seconds(std::string_view flag, std::string_view text);

double parse_real(std::string_view flag, std::string_view text);

// Throws a UsageError if the items of a list are rather one number with commas in it: 1,048,576.
void refuse_digit_groups(std::string_view flag, std::string_view list);

}  // namespace ulpgate
