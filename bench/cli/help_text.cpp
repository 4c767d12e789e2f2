#include "bench/cli/help_text.h"

#include <fmt/format.h>

#include <map>

#include "core/text.h"
#include "validate/operation.h"
#include "validate/ops/examples.h"

namespace ulpgate {
namespace {

std::string about_selectors() {
  std::string text =
      "Lists are comma-separated. Naming a problem axis gives, in place of the preset, the cross\n"
      "product of what is named, with each operation's defaults for the rest.\n\nInput families:\n";
  std::vector<std::pair<Names, Names>> groups;
  for (const Operation* operation : all_operations()) {
    const Names& families = operation->families;
    if (groups.empty() || groups.back().second != families) groups.push_back({{}, families});
    groups.back().first.push_back(operation->name);
  }
  for (const auto& [operations, families] : groups) {
    text += fmt::format("  {}:\n      {}\n", join(operations), join(families));
  }
  return text + "\n";
}

}  // namespace

std::string operation_names() { return join(names_of(all_operations())); }

std::string type_names(bool of_results) {
  std::map<Dtype, Names> operations_of;
  for (const Operation* operation : all_operations()) {
    for (const Types types : operation->types) {
      const std::optional<Dtype> type = of_results ? types.to : types.dtype;
      if (type) add_once(operations_of[*type], operation->name);
    }
  }
  std::map<std::string, Names> types_by_users;
  for (const auto& [type, names] : operations_of) {
    types_by_users[names.size() == 1 ? "for " + names.front() + ": " : ""].push_back(name_of(type));
  }
  Names parts;
  for (const auto& [users, types] : types_by_users) parts.push_back(users + join(types));
  return join(parts, "; ");
}

std::string help_footer(Command command) {
  switch (command) {
    case Command::run: return about_selectors() + kRunExamples;
    case Command::check: return about_selectors() + kCheckExamples;
    case Command::list: return about_selectors() + kListExamples;
    case Command::eval: return kEvalFooter;
    case Command::corpus:
    case Command::judge: return kCorpusFooter;
    case Command::help: break;
  }
  return kOverview;
}

}  // namespace ulpgate
