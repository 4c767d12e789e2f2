#pragma once

#include <cstddef>

namespace ulpgate::python {

// In a loop of calls, malloc soon serves a kernel's arrays from pages that it has had before. Here
// the harness allocates between the calls, and each would pay for new pages: 15 times the work, for
// a cast. So this leaves the heap with touched room for a kernel whose arrays have these bytes.
void warm_heap(std::size_t array_bytes);

}  // namespace ulpgate::python
