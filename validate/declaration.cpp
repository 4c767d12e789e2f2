#include "validate/declaration.h"

#include <fmt/format.h>

#include <algorithm>

namespace ulpgate {
namespace {

Extents extents_of(const std::vector<Buffer>& buffers, Dtype usual, const Problem& problem) {
  Extents extents;
  extents.reserve(buffers.size());
  for (const Buffer& buffer : buffers) {
    const std::uint64_t length = buffer.length == nullptr ? problem.n : buffer.length(problem);
    extents.push_back(
        {buffer.name, buffer.type_in(usual), buffer.packs(usual) ? (length + 1) / 2 : length});
  }
  return extents;
}

}  // namespace

std::uint64_t bytes_of(const Extents& extents) {
  std::uint64_t bytes = 0;
  for (const Extent& extent : extents) bytes += extent.bytes();
  return bytes;
}

Setting Parameter::set_to(double value) const {
  const bool is_choice = kind == ParameterKind::choice;
  return {name, role,
          is_choice ? labels.at(static_cast<std::size_t>(value)) : fmt::format("{}", value), value,
          is_choice};
}

std::vector<Setting> Parameter::set_to_each(const std::vector<double>& several) const {
  std::vector<Setting> settings;
  settings.reserve(several.size());
  for (const double value : several) settings.push_back(set_to(value));
  return settings;
}

std::vector<std::vector<Setting>> crossed(const std::vector<std::vector<Setting>>& lists,
                                          const std::vector<Setting>& next) {
  std::vector<std::vector<Setting>> longer;
  for (const std::vector<Setting>& list : lists) {
    for (const Setting& setting : next) longer.emplace_back(list).push_back(setting);
  }
  return longer;
}

Extents Declaration::inputs_of(const Problem& problem) const {
  return extents_of(inputs, problem.types.dtype, problem);
}

Extents Declaration::outputs_of(const Problem& problem) const {
  return extents_of(outputs, problem.types.to.value_or(problem.types.dtype), problem);
}

const Parameter* Declaration::parameter(std::string_view named) const {
  for (const Parameter& one : parameters) {
    if (one.name == named) return &one;
  }
  return nullptr;
}

std::vector<Parameter> Declaration::bounds() const {
  std::vector<Parameter> found = parameters;
  std::erase_if(found, [](const Parameter& one) { return one.role != Role::bound; });
  return found;
}

void Declaration::set(Problem& problem, std::string_view named, double value) const {
  std::erase_if(problem.settings, [&](const Setting& setting) { return setting.name == named; });
  const auto later = std::ranges::find_if(problem.settings, [&](const Setting& setting) {
    return parameter(setting.name) > parameter(named);
  });
  problem.settings.insert(later, parameter(named)->set_to(value));
}

std::vector<Setting> Declaration::settings(const std::vector<double>& values) const {
  std::vector<Setting> set;
  set.reserve(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) set.push_back(parameters.at(i).set_to(values[i]));
  return set;
}

Problem Declaration::entry(Types of, const std::string& input, int log2_n,
                           const std::vector<double>& values) const {
  return {name, of, settings(values), input, std::uint64_t{1} << log2_n};
}

}  // namespace ulpgate
