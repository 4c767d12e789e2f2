#include "validate/judge.h"

#include <fmt/format.h>

#include "core/text.h"
#include "validate/numbers/value_text.h"

namespace ulpgate {

void Findings::add(const Findings& later) {
  mismatches += later.mismatches;
  if (!first) first = later.first;
  if (later.max_err_ulp > max_err_ulp) worst_index = later.worst_index;
  max_err_ulp = std::max(max_err_ulp, later.max_err_ulp);
  if (later.flushed) flushed = flushed.value_or(0) + *later.flushed;
}

std::string element_text(Operand operand, std::size_t index) {
  return fmt::format("{}[{}] = {}", operand.name, index, value_text(operand.values, index));
}

std::string operands_text(const Operands& operands, std::size_t index) {
  Names parts;
  for (const Operand& operand : operands) parts.push_back(element_text(operand, index));
  return join(parts);
}

}  // namespace ulpgate
