// Inputs on which a sort that adapts to its data guesses wrong.
#pragma once

#include <string>
#include <vector>

#include "validate/numbers/array.h"

namespace ulpgate {

struct UnevenInput {
  std::string name;
  Array x;
};

// `n` is at least 1,024.
std::vector<UnevenInput> uneven_inputs(Dtype dtype, std::size_t n);

}  // namespace ulpgate
