// Checks of `sort` and `argsort` in linear time, for inputs that are met only once.
#pragma once

#include "ulpgate/call.h"
#include "validate/numbers/array.h"

namespace ulpgate {

// The order is checked exactly, and that the elements are those of `x` by a sum of their 64-bit
// hashes. The hash is one-to-one, so a single wrong element always shows.
bool is_sort_of(ArrayView x, ArrayView output, Ordering ordering);

// Exact.
bool is_argsort_of(ArrayView x, ArrayView indices, Ordering ordering);

}  // namespace ulpgate
