#include "validate/judge.h"

#include <fmt/format.h>

#include "validate/numbers/value_text.h"

namespace ulpgate {

std::string element_text(ArrayView x, std::size_t index) {
  return fmt::format("x[{}] = {}", index, value_text(x.dtype(), x[index]));
}

}  // namespace ulpgate
