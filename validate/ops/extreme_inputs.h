// The edge corpus of `argmax` and `argmin`. The winner is what `ordering` would put last.
#pragma once

#include "ulpgate/call.h"
#include "validate/numbers/array.h"

namespace ulpgate {

std::vector<Array> extreme_corpus(Dtype dtype, Direction direction);

// These are for any `n` from 1.

// Every special value, of which those that win come only in the last three eighths.
Array late_specials(Dtype dtype, std::size_t n, Ordering ordering);
// The last element wins, by one ulp.
Array last_by_an_ulp(Dtype dtype, std::size_t n, Ordering ordering);
// The winner starts a run of zeros that has more than 2^16 elements, or else all of them.
Array winning_run(Dtype dtype, std::size_t n, Ordering ordering);

}  // namespace ulpgate
