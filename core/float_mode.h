// The calling thread's floating-point mode. These are not inline, since compilers move arithmetic
// across an inline change of the mode.
#pragma once

#include "core/names.h"

namespace ulpgate {

// Also sets rounding to nearest and masks traps, whatever mode the process started in.
void set_float_mode(Ftz ftz);

// Whether the control register is as set_float_mode(ftz) leaves it.
bool float_mode_is(Ftz ftz);

// Whether real arithmetic flushes both subnormal operands and subnormal results, or neither.
bool arithmetic_shows(Ftz ftz);

}  // namespace ulpgate
