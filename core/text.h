// Small string helpers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ulpgate {

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);
std::string_view trim(std::string_view text, std::string_view unwanted = " \t\r\n");
std::vector<std::string> split(std::string_view text, std::string_view separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");

// 1,048,576
std::string with_commas(std::uint64_t count);
// "1 case", "2 cases"
std::string counted(std::uint64_t count, std::string_view noun);
// A user's text for a message: in quotes, shortened, and with no control characters.
std::string quote(std::string_view text);

template <class Values, class T>
bool contains(const Values& values, const T& value) {
  return std::find(values.begin(), values.end(), value) != values.end();
}

template <class T>
void add_once(std::vector<T>& values, const T& value) {
  if (!contains(values, value)) values.push_back(value);
}

}  // namespace ulpgate
