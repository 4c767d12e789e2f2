// The public name of each axis value.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ulpgate/variant.h"

namespace ulpgate {

using Names = std::vector<std::string>;

std::string name_of(Dtype dtype);
std::string name_of(Order order);
std::string name_of(Direction direction);
std::string name_of(DeviceKind device);
std::string name_of(Ftz ftz);
inline std::string name_of(const std::string& name) { return name; }

// Empty for an axis that does not apply.
template <class T>
std::string name_of(const std::optional<T>& value) {
  return value ? name_of(*value) : std::string();
}

template <class T>
std::vector<std::string> names_of(const std::vector<T>& values) {
  std::vector<std::string> names;
  names.reserve(values.size());
  for (const T& value : values) names.push_back(name_of(value));
  return names;
}

// The name of the type that `text` is an alias of, like half or torch.float16; any other text is
// left as it is.
std::string without_type_alias(std::string_view text);

// The position of `text` among `choices`, in any letter case. Throws a UsageError that lists them.
std::size_t choose_name(std::string_view flag, std::string_view text,
                        const std::vector<std::string>& choices);

template <class T>
T choose(std::string_view flag, std::string_view text, const std::vector<T>& choices) {
  return choices[choose_name(flag, text, names_of(choices))];
}

// Throws a UsageError for a name that could not stand in a case's. `of` is what it names.
void require_plain_name(std::string_view of, std::string_view name);

}  // namespace ulpgate
