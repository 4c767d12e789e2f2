// Calls into Python.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>

#include <stdexcept>

namespace ulpgate::python {

namespace nb = nanobind;

// An exception in Python leaves as one of C++, whose message is its traceback.
template <class Code>
auto in_python(const Code& code) {
  try {
    return code();
  } catch (const nb::python_error& error) {
    const nb::object text_of = nb::module_::import_("ulpgate.api.tracebacks").attr("text_of");
    throw std::runtime_error(nb::cast<std::string>(text_of(error.value())));
  }
}

}  // namespace ulpgate::python
