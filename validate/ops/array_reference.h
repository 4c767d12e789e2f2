// The judge of an element-wise operation whose reference takes whole arrays of f64.
#pragma once

#include "validate/ops/real_judge.h"

namespace ulpgate {

using Doubles = std::vector<double>;
// From an array for each operand to one of the same length.
using ArrayFunction = std::function<Doubles(const std::vector<Doubles>&)>;

// `magnitude` may be empty. Both are called from this thread alone, and before this returns.
std::unique_ptr<Judge> make_array_judge(const Operands& operands, const ArrayFunction& reference,
                                        const ArrayFunction& magnitude, Accuracy accuracy);

}  // namespace ulpgate
