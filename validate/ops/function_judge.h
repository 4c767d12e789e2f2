// Holds a function's output to a number of units of error.
#pragma once

#include "validate/judge.h"
#include "validate/ops/function_references.h"

namespace ulpgate {

std::unique_ptr<Judge> make_function_judge(FunctionKind function, const Operands& operands,
                                           double ulps);

}  // namespace ulpgate
