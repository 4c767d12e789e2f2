#include "bench/input/value_list.h"

#include <charconv>
#include <optional>
#include <sstream>

#include "core/names.h"
#include "core/text.h"
#include "core/usage_error.h"
#include "validate/numbers/float_format.h"
#include "validate/numbers/integer_format.h"
#include "validate/numbers/value_text.h"

namespace ulpgate {
namespace {

template <class Integer>
std::optional<Integer> read_integer(std::string_view text, int base) {
  Integer value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

std::optional<std::uint64_t> parse_value(const std::string& text, Dtype dtype) {
  if (contains(text, 'x') && !contains(text, 'p')) {
    if (!text.starts_with("0x")) return std::nullopt;
    const auto bits = read_integer<std::uint64_t>(std::string_view(text).substr(2), 16);
    const bool fits = bits && *bits >> (8 * size_of(dtype) - 1) <= 1;
    return fits ? bits : std::nullopt;
  }
  if (is_float(dtype)) return parse_float(dtype, text);
  const auto value = read_integer<std::int64_t>(text.substr(text.starts_with('+') ? 1 : 0), 10);
  const IntegerLimits limits = limits_of(dtype);
  if (!value || *value < limits.lowest || *value > limits.highest) return std::nullopt;
  return static_cast<std::uint64_t>(*value);
}

std::string accepted_forms(Dtype dtype) {
  const IntegerLimits limits = limits_of(dtype);
  return fmt::format("{}, or a bit pattern of 0x and up to {} hex digits",
                     is_float(dtype)
                         ? "a decimal, inf, nan, a hex float like 0x1p-3"
                         : fmt::format("an integer from {} to {}", limits.lowest, limits.highest),
                     2 * size_of(dtype));
}

}  // namespace

Array parse_value_list(std::string_view flag, std::string_view text, Dtype dtype) {
  if (contains(text, ',') && contains(text, ';')) {
    throw UsageError("{} has both commas and semicolons; write decimals with a point, like 1.5",
                     flag);
  }
  std::string list = lower_case(text);
  std::replace(list.begin(), list.end(), ';', ',');
  std::replace_if(
      list.begin(), list.end(), [](char c) { return c == '[' || c == ']'; }, ' ');

  std::vector<std::uint64_t> values;
  const std::vector<std::string> fields = split(list, ",");
  for (const std::string& field : fields) {
    if (trim(field).empty() && &field != &fields.back()) {
      throw UsageError("{}: value {} is empty", flag, values.size() + 1);
    }
    std::istringstream words(field);
    for (std::string word; words >> word;) {
      const auto bits = parse_value(word, dtype);
      if (!bits) {
        throw UsageError("{}: value {}, {}, is no {}; write {}", flag, values.size() + 1,
                         quote(word), name_of(dtype), accepted_forms(dtype));
      }
      values.push_back(*bits);
    }
  }
  return Array::of(dtype, values);
}

}  // namespace ulpgate
