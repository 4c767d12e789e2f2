#pragma once

#include <memory>

#include "ulpgate/call.h"
#include "validate/judge.h"

namespace ulpgate {

std::unique_ptr<Judge> make_range_judge(Dtype dtype, Progression progression, std::size_t n);

}  // namespace ulpgate
