// An operation as data. The gate, the flags, the names of cases and the corpus's files all follow
// from these lists.
#pragma once

#include <string>
#include <vector>

#include "core/problem.h"

namespace ulpgate {

// The output that messages need not name, and whose file in a corpus is NAME.out.npy.
inline constexpr const char* kMainOutput = "out";

struct Buffer {
  std::string name{};
  // If unset, the problem's dtype; for an output its `to`, if it has one.
  std::optional<Dtype> type{};
  // If null, the problem's n.
  std::uint64_t (*length)(const Problem&) = nullptr;
  // Whether elements of e2m1 go two to a u8.
  bool is_packed = false;

  [[nodiscard]] bool packs(Dtype usual) const { return is_packed && usual == Dtype::e2m1; }
  [[nodiscard]] Dtype type_in(Dtype usual) const {
    return packs(usual) ? Dtype::u8 : type.value_or(usual);
  }
};

// A buffer in one problem.
struct Extent {
  std::string_view name;
  Dtype type;
  std::uint64_t length;

  [[nodiscard]] std::uint64_t bytes() const { return length * size_of(type); }
};
using Extents = std::vector<Extent>;

std::uint64_t bytes_of(const Extents& extents);

enum class ParameterKind : std::uint8_t { choice, count, real };

template <class Choice>
constexpr double number_of(Choice choice) {
  return static_cast<int>(choice);
}

struct Parameter {
  // Also its flag.
  std::string name{};
  ParameterKind kind = ParameterKind::choice;
  Role role = Role::contract;
  std::string help{};
  // All that a choice may be. A number may be any other too, and these are the corpus's.
  // One that has none follows from each input, as `cols` does, and `settle` gives its default.
  std::vector<double> values{};
  // For a choice: the name of each of its enumerators.
  Names labels{};
  // What `run` takes if none is named. `eval` takes the last.
  std::vector<double> defaults{};
  // Where they depend on the types: the `values`, of which the first is the one default. Types for
  // which it gives none do not have the parameter.
  std::vector<double> (*by_type)(Types) = nullptr;

  [[nodiscard]] bool is_of_each_input() const { return values.empty() && by_type == nullptr; }
  [[nodiscard]] bool applies_to(Types types) const {
    return by_type == nullptr || !by_type(types).empty();
  }
  [[nodiscard]] std::vector<double> values_in(Types types) const {
    return by_type == nullptr ? values : by_type(types);
  }
  [[nodiscard]] std::vector<double> defaults_in(Types types) const {
    return by_type == nullptr ? defaults : std::vector{by_type(types).at(0)};
  }
  [[nodiscard]] Setting set_to(double value) const;
  [[nodiscard]] std::vector<Setting> set_to_each(const std::vector<double>& several) const;
};

// Each list of settings, followed by each of `next`.
std::vector<std::vector<Setting>> crossed(const std::vector<std::vector<Setting>>& lists,
                                          const std::vector<Setting>& next);

template <class... Form>
std::vector<Types> types_of(detail::TypeList<Form...> /*forms*/) {
  return {detail::types_of(Form{})...};
}
template <class... Form, class... Next, class... Lists>
std::vector<Types> types_of(detail::TypeList<Form...> /*forms*/, detail::TypeList<Next...> /*next*/,
                            Lists... lists) {
  return types_of(detail::TypeList<Form..., Next...>{}, lists...);
}

struct Declaration {
  std::string name{};
  // Of those that fit what is named, the first that has a kernel is the default.
  std::vector<Types> types = types_of(detail::Floats{});
  // None if it has bounds instead.
  std::vector<Buffer> inputs{{"x"}};
  std::vector<Buffer> outputs{{kMainOutput}};
  // Bounds come last.
  std::vector<Parameter> parameters{};
  Names families{};
  Names default_families{"normal"};
  // Whether each output element depends on the inputs at its own index alone.
  bool elementwise = false;

  [[nodiscard]] Extents inputs_of(const Problem& problem) const;
  [[nodiscard]] Extents outputs_of(const Problem& problem) const;

  // Null if it has none of that name.
  [[nodiscard]] const Parameter* parameter(std::string_view named) const;
  [[nodiscard]] std::vector<Parameter> bounds() const;
  // Keeps the settings in the order of the parameters.
  void set(Problem& problem, std::string_view named, double value) const;
  // `values` are those of the parameters, from the first on.
  [[nodiscard]] std::vector<Setting> settings(const std::vector<double>& values) const;
  // An entry of a preset.
  [[nodiscard]] Problem entry(Types of, const std::string& input, int log2_n,
                              const std::vector<double>& values = {}) const;
};

}  // namespace ulpgate
