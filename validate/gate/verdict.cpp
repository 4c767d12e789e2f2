#include "validate/gate/verdict.h"

#include <fmt/format.h>

#include "core/text.h"
#include "validate/declaration.h"

namespace ulpgate {

std::string WrongElement::output_prefix() const {
  return output == kMainOutput ? "" : output + " ";
}

std::string WrongElement::text(std::string_view line_break) const {
  return fmt::format("{}index {}: got {} ({}), expected {} ({}){}input {}; {} of {} wrong{}",
                     output_prefix(), index, got, got_bits, expected, expected_bits, line_break,
                     input, with_commas(wrong), counted(of, "element"),
                     unwritten ? "; that element was never written" : "");
}

std::string Failed::text(std::string_view line_break) const {
  if (!counterexample) return damage;
  return damage + (damage.empty() ? "" : "; ") + counterexample->text(line_break);
}

}  // namespace ulpgate
