// The references of `sort` and `argsort`.
#pragma once

#include <memory>

#include "ulpgate/call.h"
#include "validate/judge.h"

namespace ulpgate {

// The indices of the stable sort, as u32.
Array stable_order(ArrayView x, Ordering ordering);

// `x` in order, with tied values ordered by their bits.
Array sorted_values(ArrayView x, Ordering ordering);

std::unique_ptr<Judge> make_sort_judge(Operand x, Ordering ordering);
std::unique_ptr<Judge> make_argsort_judge(Operand x, Ordering ordering);

}  // namespace ulpgate
