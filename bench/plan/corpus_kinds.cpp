#include "bench/plan/corpus_kinds.h"

#include "bench/plan/problems.h"
#include "core/text.h"
#include "validate/operation.h"

namespace ulpgate {
namespace {

// Those of `all` that are named. An axis that does not apply has one unset value.
template <class T>
std::vector<std::optional<T>> allowed(const std::vector<T>& all, const Names& names) {
  if (all.empty()) return {std::nullopt};
  std::vector<std::optional<T>> values;
  for (const T& value : all) {
    const auto is_it = [&](const std::string& name) { return lower_case(name) == name_of(value); };
    if (names.empty() || std::any_of(names.begin(), names.end(), is_it)) values.emplace_back(value);
  }
  return values;
}

bool is_allowed(Types types, const ProblemSelectors& selectors) {
  return !allowed(std::vector{types.dtype}, selectors.dtype).empty() &&
         (!types.to || !allowed(std::vector{*types.to}, selectors.to).empty());
}

}  // namespace

std::vector<Problem> corpus_kinds(const ProblemSelectors& selectors) {
  // A run's selection says which operations are meant, and refuses names that fit none.
  Notes ignored;
  Names operations;
  for (const Problem& problem : cross_problems(
           {selectors.op, selectors.dtype, selectors.to, selectors.order, selectors.direction}, {},
           ignored)) {
    add_once(operations, problem.op);
  }

  std::vector<Problem> kinds;
  for (const std::string& op : operations) {
    const Axes axes = operation_named(op).axes();
    for (const Types types : axes.types) {
      if (!is_allowed(types, selectors)) continue;
      for (const auto& order : allowed(axes.order.all, selectors.order)) {
        for (const auto& direction : allowed(axes.direction.all, selectors.direction))
          kinds.push_back({op, types, order, direction});
      }
    }
  }
  return kinds;
}

}  // namespace ulpgate
