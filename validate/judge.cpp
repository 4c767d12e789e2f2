#include "validate/judge.h"

#include <fmt/format.h>

#include "validate/numbers/value_text.h"

namespace ulpgate {

std::string element_text(ArrayView x, std::size_t index, char name) {
  return fmt::format("{}[{}] = {}", name, index, value_text(x, index));
}

std::string operands_text(Operands operands, std::size_t index) {
  return element_text(operands.x, index) +
         (operands.y.size() == 0 ? "" : ", " + element_text(operands.y, index, 'y'));
}

}  // namespace ulpgate
