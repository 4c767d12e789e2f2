#include "bench/plan/named_parameters.h"

#include <cmath>

#include "bench/input/quantities.h"
#include "bench/plan/named_types.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

Names choices_of(const Parameter& parameter) {
  Names choices;
  for (const double value : parameter.values) choices.push_back(parameter.set_to(value).text);
  return choices;
}

// One of the operations that have the parameter, which there must be.
const Operation& owner_of(const std::string& parameter, const Operations& operations) {
  for (const Operation* operation : operations) {
    if (operation->parameter(parameter) != nullptr) return *operation;
  }
  throw UsageError("no operation has a parameter {}", quote(parameter));
}

}  // namespace

std::vector<Parameter> needed_bounds(const Operation& operation) {
  std::vector<Parameter> bounds = operation.bounds();
  std::erase_if(bounds, [](const Parameter& bound) { return !bound.defaults.empty(); });
  return bounds;
}

Setting parse_setting(const Parameter& parameter, std::string_view flag, std::string_view text) {
  if (parameter.kind == ParameterKind::choice) {
    return parameter.set_to(parameter.values[choose_name(flag, text, choices_of(parameter))]);
  }
  if (parameter.kind == ParameterKind::count) {
    return parameter.set_to(static_cast<double>(parse_count(flag, text, 0, kMaxElements)));
  }
  const double value = parse_real(flag, text);
  // What bounds may be is the operation's to say.
  if (!std::isfinite(value) && parameter.role != Role::bound) {
    throw UsageError("{} must be finite, not {}", flag, quote(text));
  }
  return parameter.set_to(value);
}

NamedParameters::NamedParameters(NamesBy named, const Operations& operations)
    : named_(std::move(named)) {
  for (const auto& [name, texts] : named_) {
    const Operation& owner = owner_of(name, all_operations());
    const bool is_bound = owner.parameter(name)->role == Role::bound;
    has_bounds_ |= is_bound;
    if (is_bound && bounds_for(owner).empty()) {
      throw UsageError("a {} needs {}", owner.name, flags_text(needed_bounds(owner)));
    }
    bool applies = false;
    Names choices;
    for (const Operation* operation : operations) {
      const Parameter* parameter = operation->parameter(name);
      applies |= parameter != nullptr;
      if (parameter == nullptr || parameter->kind != ParameterKind::choice) continue;
      for (const std::string& choice : choices_of(*parameter)) add_once(choices, choice);
    }
    if (!applies) {
      throw UsageError("{} not apply to {}",
                       is_bound ? flags_text(owner.bounds()) + " do" : "--" + name + " does",
                       list_of(operations));
    }
    if (choices.empty()) continue;
    for (const std::string& text : texts) choose_name("--" + name, text, choices);
  }
}

bool NamedParameters::is_lacking_in(const Operation& operation) const {
  return std::any_of(named_.begin(), named_.end(), [&](const auto& named) {
    return operation.parameter(named.first) == nullptr &&
           owner_of(named.first, all_operations()).parameter(named.first)->role != Role::bound;
  });
}

bool NamedParameters::apply_to(const Operation& operation, Types types) const {
  return std::ranges::all_of(operation.parameters, [&](const Parameter& parameter) {
    if (!named_.contains(parameter.name)) return true;
    return parameter.applies_to(types) && !named_for(parameter, types).empty();
  });
}

std::vector<Setting> NamedParameters::bounds_for(const Operation& operation) const {
  std::vector<Setting> settings;
  for (const Parameter& bound : operation.bounds()) {
    const bool is_named = named_.contains(bound.name);
    if (!is_named && bound.defaults.empty()) return {};
    settings.push_back(is_named ? named_for(bound).front() : bound.set_to(bound.defaults.front()));
  }
  return settings;
}

std::vector<std::vector<Setting>> NamedParameters::values_for(const Operation& operation,
                                                              Types types, Unnamed unnamed) const {
  if (!apply_to(operation, types)) return {};
  std::vector<std::vector<Setting>> product(1);
  for (const Parameter& parameter : operation.parameters) {
    if (!parameter.applies_to(types) || parameter.role == Role::bound) continue;
    if (parameter.is_of_each_input() && !named_.contains(parameter.name)) continue;
    const std::vector<Setting> values = named_.contains(parameter.name)
                                            ? named_for(parameter, types)
                                            : parameter.set_to_each((parameter.*unnamed)(types));
    if (product.size() * values.size() > kMaxCases) {
      throw UsageError("the selection is past the limit of {}", counted(kMaxCases, "case"));
    }
    product = crossed(product, values);
  }
  return product;
}

std::optional<std::string> NamedParameters::offer_of(const Operation& operation) const {
  for (const Parameter& parameter : operation.parameters) {
    if (!named_.contains(parameter.name)) continue;
    if (named_for(parameter).empty()) {
      return fmt::format("its {}s are {}", parameter.name, join(choices_of(parameter)));
    }
    std::vector<Types> fitting = operation.types;
    if (std::erase_if(fitting, [&](Types types) { return !apply_to(operation, types); }) > 0 &&
        parameter.by_type != nullptr) {
      const bool is_choice = parameter.kind == ParameterKind::choice;
      return fmt::format("its types with --{}{} are {}", parameter.name,
                         is_choice ? " " + join(words_of(named_for(parameter)), ",") : "",
                         types_text(fitting));
    }
  }
  return std::nullopt;
}

// A choice that only another operation has is passed over.
std::vector<Setting> NamedParameters::named_for(const Parameter& parameter) const {
  std::vector<Setting> settings;
  for (const std::string& text : named_.at(parameter.name)) {
    if (parameter.kind != ParameterKind::choice ||
        contains(choices_of(parameter), lower_case(trim(text)))) {
      add_once(settings, parse_setting(parameter, "--" + parameter.name, text));
    }
  }
  return settings;
}

// So is one that only other types have.
std::vector<Setting> NamedParameters::named_for(const Parameter& parameter, Types types) const {
  std::vector<Setting> settings = named_for(parameter);
  std::erase_if(settings, [&](const Setting& setting) {
    return setting.is_choice && !contains(parameter.values_in(types), setting.value);
  });
  return settings;
}

}  // namespace ulpgate
