// Judges an output that was made elsewhere, in this process.
#pragma once

#include "bench/plan/selectors.h"
#include "binding/python_calls.h"

namespace ulpgate::python {

// A type's name, and a contiguous buffer of that type.
using Values = std::pair<std::string, nb::object>;

// What is wrong with `claims`, one for each output, or nothing. `op` is a name or a Definition, and
// `selectors` has dtype, to and the parameters.
std::string fault_in_claim(const nb::object& op, NamesBy selectors,
                           const std::vector<Values>& operands, const std::vector<Values>& claims,
                           const std::string& ftz);

}  // namespace ulpgate::python
