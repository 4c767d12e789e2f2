// The values that the selectors name for the operations' parameters.
#pragma once

#include "bench/plan/selectors.h"
#include "validate/operation.h"

namespace ulpgate {

// "--a, --b and --c"
template <class Declared>
std::string flags_text(const std::vector<Declared>& declared) {
  std::string text;
  for (const Declared& one : declared) {
    if (!text.empty()) text += &one == &declared.back() ? " and " : ", ";
    text += "--" + one.name;
  }
  return text;
}

// Those that have no default.
std::vector<Parameter> needed_bounds(const Operation& operation);

// Throws a UsageError that starts with `flag`, and says what the parameter may be.
Setting parse_setting(const Parameter& parameter, std::string_view flag, std::string_view text);

class NamedParameters {
 public:
  // Throws a UsageError for a parameter or a value that none of the operations has.
  NamedParameters(NamesBy named, const Operations& operations);

  // Bounds apart.
  [[nodiscard]] bool is_lacking_in(const Operation& operation) const;
  // False for types that lack a named parameter which the operation has for others.
  [[nodiscard]] bool apply_to(const Operation& operation, Types types) const;
  [[nodiscard]] bool has_bounds() const { return has_bounds_; }
  // Empty unless they are this operation's.
  [[nodiscard]] std::vector<Setting> bounds_for(const Operation& operation) const;

  using Unnamed = std::vector<double> (Parameter::*)(Types) const;
  // The cross product, without the bounds. A parameter that is not named takes its `unnamed`.
  [[nodiscard]] std::vector<std::vector<Setting>> values_for(const Operation& operation,
                                                             Types types, Unnamed unnamed) const;
  // What the operation has in place of the values named, if they rule it out.
  [[nodiscard]] std::optional<std::string> offer_of(const Operation& operation) const;

 private:
  [[nodiscard]] std::vector<Setting> named_for(const Parameter& parameter) const;
  [[nodiscard]] std::vector<Setting> named_for(const Parameter& parameter, Types types) const;

  NamesBy named_;
  bool has_bounds_ = false;
};

}  // namespace ulpgate
