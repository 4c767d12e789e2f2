// What tells whether two right outputs are the very same answer.
#pragma once

#include "validate/gate/task.h"

namespace ulpgate {

// The letter d and 16 hex digits. It leaves out the freedoms that are not rounding: a NaN's sign
// and payload, the sign of a zero, and the order of ties. Result files are compared by it, so it
// must never change.
std::string digest_of(const Task& task, const Views& right_outputs);

}  // namespace ulpgate
