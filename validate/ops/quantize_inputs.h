// The inputs that `quantize` is checked on.
#pragma once

#include "validate/numbers/array.h"

namespace ulpgate {

std::vector<Array> quantize_corpus(Types types);

// Blocks of every scale, whose elements lie on and beside the ties of that scale.
Array hard_blocks(Types types, std::size_t n);

// Elements of a series of 2^32, in which every magnitude of a 16-bit type shares a block with every
// value.
Array every_pair_in_blocks(Dtype dtype, std::uint64_t first, std::size_t count);

}  // namespace ulpgate
