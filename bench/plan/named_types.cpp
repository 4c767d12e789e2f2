#include "bench/plan/named_types.h"

#include <map>
#include <set>

#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

// One unset value, which fits anything, if none is named.
std::vector<std::optional<Dtype>> or_any(const std::vector<Dtype>& named) {
  if (named.empty()) return {std::nullopt};
  return {named.begin(), named.end()};
}

}  // namespace

std::string list_of(const Operations& operations) {
  Names names;
  for (const Operation* operation : operations) names.push_back(operation->name());
  return join(names, names.size() > 3 ? ", " : " or ");
}

std::string types_text(const Axes& axes) {
  std::map<Dtype, Names> targets_of;
  for (const Types types : axes.types) targets_of[types.dtype].push_back(name_of(types.to));
  const bool has_targets = axes.types.front().to.has_value();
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
    for (const Types types : operation->axes().types) {
      all_dtypes.insert(types.dtype);
      if (types.to) all_targets.insert(*types.to);
    }
  }
  if (all_targets.empty() && !targets.empty()) {
    throw UsageError("--to does not apply to {}", list_of(operations));
  }
  offered_dtypes_.assign(all_dtypes.begin(), all_dtypes.end());
  const std::vector<Dtype> offered_targets(all_targets.begin(), all_targets.end());
  for (const std::string& name : dtypes)
    add_once(dtypes_, choose("--dtype", name, offered_dtypes_));
  for (const std::string& name : targets) add_once(targets_, choose("--to", name, offered_targets));
}

std::vector<Types> NamedTypes::matching(const Axes& axes, const std::vector<Dtype>& dtypes) const {
  std::vector<Types> chosen;
  for (const std::optional<Dtype> dtype : or_any(dtypes)) {
    for (const std::optional<Dtype> to : or_any(targets_)) {
      const auto first = std::find_if(axes.types.begin(), axes.types.end(), [&](Types types) {
        return (!dtype || types.dtype == dtype) && (!to || !types.to || types.to == to);
      });
      if (first != axes.types.end()) add_once(chosen, *first);
    }
  }
  return chosen;
}

}  // namespace ulpgate
