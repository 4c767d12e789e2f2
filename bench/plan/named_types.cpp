#include "bench/plan/named_types.h"

#include <map>
#include <set>

#include "core/text.h"
#include "core/usage_error.h"
#include "core/variant_registry.h"

namespace ulpgate {
namespace {

// One unset value, which fits anything, if none is named.
std::vector<std::optional<Dtype>> or_any(const std::vector<Dtype>& named) {
  if (named.empty()) return {std::nullopt};
  return {named.begin(), named.end()};
}

std::vector<Dtype> types_named(std::string_view flag, const Names& names,
                               const std::vector<Dtype>& offered) {
  std::vector<Dtype> named;
  for (const std::string& name : names) {
    if (lower_case(name) == "all") {
      for (const Dtype dtype : offered) add_once(named, dtype);
    } else {
      add_once(named, choose(flag, without_type_alias(name), offered));
    }
  }
  return named;
}

}  // namespace

std::string list_of(const Operations& operations) {
  const Names names = names_of(operations);
  return join(names, names.size() > 3 ? ", " : " or ");
}

std::string types_text(const std::vector<Types>& all) {
  std::map<Dtype, Names> targets_of;
  for (const Types types : all) targets_of[types.dtype].push_back(name_of(types.to));
  const bool has_targets = all.front().to.has_value();
  Names parts;
  for (const auto& [dtype, targets] : targets_of) {
    parts.push_back(name_of(dtype) + (has_targets ? " to " + join(targets, " or ") : ""));
  }
  return join(parts);
}

NamedTypes::NamedTypes(const Names& dtypes, const Names& targets, const Operations& operations) {
  std::set<Dtype> all_dtypes;
  std::set<Dtype> all_targets;
  for (const Operation* operation : operations) {
    for (const Types types : operation->types) {
      all_dtypes.insert(types.dtype);
      if (types.to) all_targets.insert(*types.to);
    }
  }
  if (all_targets.empty() && !targets.empty()) {
    throw UsageError("--to does not apply to {}", list_of(operations));
  }
  offered_dtypes_.assign(all_dtypes.begin(), all_dtypes.end());
  const std::vector<Dtype> offered_targets(all_targets.begin(), all_targets.end());
  dtypes_ = types_named("--dtype", dtypes, offered_dtypes_);
  targets_ = types_named("--to", targets, offered_targets);
}

std::vector<Types> NamedTypes::all_for(const Operation& operation) const {
  std::vector<Types> all = operation.types;
  std::erase_if(all, [&](Types types) {
    return (!dtypes_.empty() && !contains(dtypes_, types.dtype)) ||
           (types.to && !targets_.empty() && !contains(targets_, *types.to));
  });
  return all;
}

std::vector<Types> NamedTypes::matching(const Operation& operation,
                                        const NamedParameters& parameters,
                                        const std::vector<Dtype>& dtypes) const {
  std::vector<Types> chosen;
  for (const std::optional<Dtype> dtype : or_any(dtypes)) {
    for (const std::optional<Dtype> to : or_any(targets_)) {
      std::vector<Types> fitting = operation.types;
      std::erase_if(fitting, [&](Types types) {
        return (dtype && types.dtype != dtype) || (to && types.to && types.to != to);
      });
      const auto covered = std::find_if(fitting.begin(), fitting.end(), [&](Types types) {
        return has_kernel(operation.name, types) && parameters.apply_to(operation, types);
      });
      if (!fitting.empty()) add_once(chosen, covered == fitting.end() ? fitting.front() : *covered);
    }
  }
  return chosen;
}

}  // namespace ulpgate
