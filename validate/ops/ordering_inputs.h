// The input families and the edge corpus of `sort` and `argsort`.
#pragma once

#include <string>
#include <vector>

#include "validate/numbers/array.h"

namespace ulpgate {

std::vector<std::string> ordering_families();
Array generate_ordering_input(const std::string& family, Dtype dtype, std::size_t n,
                              std::uint64_t seed);
std::vector<Array> ordering_corpus(Dtype dtype);

}  // namespace ulpgate
