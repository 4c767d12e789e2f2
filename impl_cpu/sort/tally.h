// Sorts an input whose values repeat: those that do are counted, and only the rest are moved.
#pragma once

#include <span>

#include "impl_common/sort_keys.h"
#include "ulpgate/variant.h"

namespace ulpgate::cpu {

// What it needs beyond the scratch memory of the radix sort.
std::size_t tally_bytes(const Shape& shape);

// Bits is uint32_t or uint64_t. Returns false,
// with `out` untouched, if a sample shows too little repetition.
template <class Bits>
bool sort_by_tally(std::span<const Bits> x, std::span<Bits> out, KeyCodec<Bits> codec,
                   const Context& context);

}  // namespace ulpgate::cpu
