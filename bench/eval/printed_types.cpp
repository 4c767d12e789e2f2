#include "bench/eval/printed_types.h"

#include "bench/input/printout.h"
#include "bench/plan/named_types.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

// One of --dtype and --to.
struct TypeAxis {
  std::string flag;
  Names offered{};
  // Types, each with the flag of the values that have it.
  std::vector<std::pair<std::string, std::string>> named{};
  Names usual{};

  void hear(const std::string& name, const std::string& text) {
    if (names_a_file(text)) return;
    const Printout printout = read_printout("--" + name, text);
    for (const std::string& type : printout.types) named.emplace_back(type, "--" + name);
    if (contains(offered, printout.usual_type)) usual.push_back(printout.usual_type);
  }

  void settle(const Operation& operation, Names& chosen, Notes& notes) const {
    for (const auto& [type, by] : named) {
      if (!chosen.empty()) {
        const std::string read_as = lower_case(without_type_alias(chosen.front()));
        if (read_as != type)
          notes.push_back(fmt::format("{} says {}, and is read as {}", by, quote(type), read_as));
      } else if (!contains(offered, type)) {
        throw UsageError("{} says {}, but the types of {} are {}; choose with {}", by, quote(type),
                         operation.name, types_text(operation.types), flag);
      } else if (type != named.front().first) {
        throw UsageError("{} says {}, and {} says {}; choose with {}", named.front().second,
                         named.front().first, by, type, flag);
      }
    }
    if (chosen.empty() && !named.empty()) chosen = {named.front().first};
    if (chosen.empty() && !usual.empty()) chosen = {usual.front()};
  }
};

}  // namespace

void add_types_of_values(const Operation& operation, const TextsBy& operands, const TextsBy& claims,
                         ProblemSelectors& selectors, Notes& notes) {
  TypeAxis dtype{"--dtype"};
  TypeAxis to{"--to"};
  for (const Types types : operation.types) {
    dtype.offered.push_back(name_of(types.dtype));
    if (types.to) to.offered.push_back(name_of(types.to));
  }
  for (const Buffer& input : operation.inputs) {
    if (input.type) continue;
    const std::string& text = operands.at(input.name);
    dtype.hear(input.name, text);
    if (selectors.dtype.empty() && names_a_file(text))
      selectors.dtype = names_of(NamedTypes({}, {}, {&operation}).dtypes_of(ArrayFile(text)));
  }
  const Names flags = claim_flags(operation);
  for (std::size_t i = 0; i < claims.size(); ++i) {
    if (!operation.outputs[i].type)
      (to.offered.empty() ? dtype : to).hear(flags[i], claims.at(flags[i]));
  }
  dtype.settle(operation, selectors.dtype, notes);
  to.settle(operation, selectors.to, notes);
}

}  // namespace ulpgate
