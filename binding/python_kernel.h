#pragma once

#include "binding/python_calls.h"

namespace ulpgate::python {

// Registers a PythonKernel of python/ulpgate/api/guest.py.
void add_python_kernel(const nb::object& kernel);

}  // namespace ulpgate::python
