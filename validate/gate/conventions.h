#pragma once

#include "validate/gate/task.h"

namespace ulpgate {

// The fewest conventions under which a wrong output would be right; none if they do not explain it.
std::vector<Convention> conventions_in(const Task& task, const Views& outputs);

}  // namespace ulpgate
