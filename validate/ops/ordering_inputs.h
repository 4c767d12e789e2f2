// The input families and the edge corpus of `sort` and `argsort`.
#pragma once

#include <string>
#include <vector>

#include "ulpgate/call.h"
#include "validate/numbers/array.h"

namespace ulpgate {

std::vector<std::string> ordering_families();
Array generate_ordering_input(const std::string& family, Dtype dtype, std::size_t n,
                              std::uint64_t seed);
std::vector<Array> ordering_corpus(Dtype dtype);

// Special values and key neighbours among ordinary values and any bits.
Array mixed_keys(Dtype dtype, std::size_t n);

// Two halves, each in order: steps of the special values around a long run of +0. That run has
// more than 2^16 elements, or else all of them.
Array two_staircases(Dtype dtype, std::size_t n, Ordering ordering);

}  // namespace ulpgate
