// The judge of an element-wise operation whose reference is written with Real.
#pragma once

#include "ulpgate/operation.h"
#include "validate/judge.h"

namespace ulpgate {

struct RealFormula {
  // Of the element at an index, whose operands are read as these values.
  std::function<Real(std::size_t, std::span<const double>)> value;
  // If set: for each element, the least size at which its ulp is taken.
  std::shared_ptr<const std::vector<double>> magnitudes{};
};

// The output has the type of the operands.
std::unique_ptr<Judge> make_real_judge(const Operands& operands, const RealFormula& formula,
                                       Accuracy accuracy);

}  // namespace ulpgate
