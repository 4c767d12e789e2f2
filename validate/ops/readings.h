// The conventions of other libraries, as readings of their answers.
#pragma once

#include "validate/operation.h"

namespace ulpgate {

// For any element-wise operation. A conversion may also flush what its result would make subnormal.
std::optional<Answer> with_flushed_operands(const Answer& answer);
// For one that chooses among its operands, and may give a subnormal that it compared as zero.
std::optional<Answer> with_flushed_keys(const Answer& answer);

Readings cast_readings();
// For the sorts, argmax, argmin and one row of topk.
Readings ordering_readings();

}  // namespace ulpgate
