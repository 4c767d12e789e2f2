#include "validate/gate/verdict.h"

#include <fmt/format.h>

#include "core/text.h"
#include "validate/numbers/value_text.h"

namespace ulpgate {

std::string describe_mismatch(const Findings& findings, ArrayView output) {
  const Counterexample& first = findings.first.value();
  return fmt::format("index {}: got {}, expected {}; input {}; {} of {} wrong", first.index,
                     value_text(part_of(output.dtype()), first.actual),
                     value_text(part_of(output.dtype()), first.expected), first.input,
                     with_commas(findings.mismatches), counted(output.size(), "element"));
}

}  // namespace ulpgate
