#pragma once

#include "impl_cpu/parts.h"

namespace ulpgate::cpu {

// The loop of the variant `simd` of the function of that name.
void evaluate_by_simd(std::string_view function, const Part& part);

}  // namespace ulpgate::cpu
