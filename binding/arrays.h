// Memory as Python's frameworks take and give it.
#pragma once

#include <nanobind/ndarray.h>

#include "binding/python_calls.h"
#include "validate/numbers/array.h"

namespace ulpgate::python {

Dtype dtype_named(const std::string& name);

// An object that speaks DLPack, and on the CPU the buffer protocol. It owns nothing.
nb::ndarray<nb::array_api> array_at(std::uintptr_t address, const std::vector<std::size_t>& shape,
                                    const std::string& dtype, std::optional<int> gpu);

// Of a contiguous object, for as long as it lives unchanged.
std::span<const std::byte> bytes_in(nb::handle buffer);

}  // namespace ulpgate::python
