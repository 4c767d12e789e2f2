// What the operations share that are held to `--ulps`.
#pragma once

#include "validate/ops/elementwise.h"
#include "validate/ops/function_references.h"

namespace ulpgate {

class FunctionOperation : public ElementwiseOperation {
 public:
  // It adds the parameter and the input families.
  FunctionOperation(Declaration declaration, FunctionKind function,
                    decltype(Parameter::by_type) usual_ulps);

  void settle(Problem& problem) const override;
  [[nodiscard]] std::uint64_t working_bytes(const Problem& problem) const override;
  [[nodiscard]] Array generate(const Problem& problem, std::size_t input) const override;
  [[nodiscard]] Judges make_judges(const Problem& problem, const Operands& operands) const override;

 protected:
  [[nodiscard]] FunctionKind function() const { return function_; }

 private:
  FunctionKind function_;
};

// Where a result, or an exponential or a power on the way to it, overflows, underflows or
// saturates.
std::vector<double> thresholds_of(FloatFormat format);

}  // namespace ulpgate
