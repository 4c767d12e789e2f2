// The judge of an element-wise operation whose reference is written with Real.
#pragma once

#include "ulpgate/operation.h"
#include "validate/judge.h"

namespace ulpgate {

using RealReference = std::function<Real(std::span<const double>)>;

// The output has the type of the operands.
std::unique_ptr<Judge> make_real_judge(const Operands& operands, const RealReference& reference,
                                       Accuracy accuracy);

}  // namespace ulpgate
