#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "validate/gate/verdict.h"

// An unset value is null.
template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  template <class Json>
  static void to_json(Json& to, const std::optional<T>& value) {
    if (value) to = *value;
  }
  template <class Json>
  static void from_json(const Json& from, std::optional<T>& value) {
    if (!from.is_null()) value = from.template get<T>();
  }
};

namespace ulpgate {

using Json = nlohmann::ordered_json;

// Converts a struct by the names of its members. The library's own macro is for its unordered type,
// and compiling both types would double what the library costs the build.
#define ULPGATE_JSON_MEMBERS(Type, ...)                                                        \
  [[maybe_unused]] static void to_json(Json& nlohmann_json_j, const Type& nlohmann_json_t) {   \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))                   \
  }                                                                                            \
  [[maybe_unused]] static void from_json(const Json& nlohmann_json_j, Type& nlohmann_json_t) { \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__))                 \
  }

ULPGATE_JSON_MEMBERS(WrongElement, output, index, got, got_bits, expected, expected_bits, input,
                     wrong, of, unwritten)

// On one line, unless there is an indent. Bytes that are not UTF-8 become U+FFFD, and a number that
// is not finite becomes null.
std::string json_text(const Json& value, int indent = -1);

// With the same replacement, as a file's name or a label may need.
std::string valid_utf8(std::string_view text);

}  // namespace ulpgate
