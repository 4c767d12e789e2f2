#include "core/problem.h"

#include <fmt/format.h>

#include <stdexcept>

namespace ulpgate {
namespace {

std::vector<Axis> axes_before_input(const Problem& problem) {
  std::vector<Axis> axes{{"dtype", name_of(problem.types.dtype)}};
  if (problem.types.to) axes.emplace_back("to", name_of(problem.types.to));
  for (const Setting& setting : problem.settings) {
    if (setting.role != Role::bound) axes.emplace_back(setting.name, setting.text);
  }
  return axes;
}

std::vector<Setting> in_role(Role role, std::vector<Setting> settings) {
  std::erase_if(settings, [&](const Setting& setting) { return setting.role != role; });
  return settings;
}

}  // namespace

const Setting* Problem::find(std::string_view parameter) const {
  for (const Setting& setting : settings) {
    if (setting.name == parameter) return &setting;
  }
  return nullptr;
}

double Problem::value_of(std::string_view parameter) const {
  const Setting* setting = find(parameter);
  if (setting == nullptr) throw std::out_of_range(fmt::format("{} has no {}", op, parameter));
  return setting->value;
}

Rows Problem::rows() const {
  return Rows::of(n, has_rows() ? static_cast<std::size_t>(value_of(kCols)) : n);
}

std::vector<Setting> Problem::bounds() const { return in_role(Role::bound, settings); }

std::vector<Axis> axes_of(const Problem& problem) {
  std::vector<Axis> axes = axes_before_input(problem);
  if (!problem.input.empty()) axes.emplace_back("input", problem.input);
  axes.emplace_back("n", std::to_string(problem.n));
  return axes;
}

std::string name_of(const std::vector<Axis>& axes) {
  std::string name;
  for (const auto& [axis, value] : axes) name += fmt::format("/{}:{}", axis, value);
  return name;
}

std::string name_of(const Problem& problem) { return problem.op + name_of(axes_of(problem)); }

Problem with_input(Problem problem, std::string family) {
  problem.input = std::move(family);
  problem.path.clear();
  std::erase_if(problem.settings, [](const Setting& each) { return each.role == Role::bound; });
  return problem;
}

Problem kind_of(const Problem& problem) {
  return {problem.op, problem.types, in_role(Role::contract, problem.settings)};
}

std::string name_of_kind(const Problem& problem) {
  return problem.op + name_of(axes_before_input(kind_of(problem)));
}

Names words_of(const std::vector<Setting>& settings) {
  Names words;
  for (const Setting& setting : settings) {
    words.push_back(setting.is_choice ? setting.text : setting.name + "=" + setting.text);
  }
  return words;
}

Names words_of(const Problem& problem) {
  Names words{problem.op, name_of(problem.types.dtype)};
  if (problem.types.to) words.push_back(name_of(problem.types.to));
  for (const std::string& word : words_of(problem.settings)) words.push_back(word);
  return words;
}

}  // namespace ulpgate
