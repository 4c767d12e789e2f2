// The input families and the edge corpus of `convert`.
#pragma once

#include "core/problem.h"
#include "validate/numbers/array.h"

namespace ulpgate {

Array generate_convert_input(const Problem& problem);
std::vector<Array> convert_corpus(Types types);
Array long_convert_input(Types types, std::size_t n);

}  // namespace ulpgate
