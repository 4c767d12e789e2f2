#pragma once

#include "binding/python_calls.h"
#include "validate/ops/own.h"

namespace ulpgate::python {

// Of a Definition of python/ulpgate/api/operation.py.
OwnDefinition definition_of(const nb::object& definition);

// The fields of a Signature there.
nb::dict signature_of(const Operation& operation);

}  // namespace ulpgate::python
