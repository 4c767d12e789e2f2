#pragma once

#include "validate/gate/verdict.h"
#include "validate/operation.h"

namespace ulpgate {

// An instance with its judges: all that is needed to gate a kernel on it.
class Task {
 public:
  Task(const Operation& operation, Instance instance);

  [[nodiscard]] const Problem& problem() const { return instance_.problem; }
  [[nodiscard]] const Operands& operands() const { return operands_; }
  [[nodiscard]] const Extents& outputs() const { return outputs_; }
  [[nodiscard]] const std::vector<double>& arguments() const { return arguments_; }
  // All that a kernel must read and write.
  [[nodiscard]] std::uint64_t bytes() const;

  [[nodiscard]] const Judge& judge_of(std::size_t output) const { return *judges_[output]; }
  [[nodiscard]] Findings judge(const Views& outputs, Ftz ftz) const;
  [[nodiscard]] std::vector<Array> references() const;
  // Of findings that have a counterexample.
  [[nodiscard]] WrongElement wrong_element(const Findings& findings) const;

 private:
  Instance instance_;
  Operands operands_;
  Extents outputs_;
  std::vector<double> arguments_;
  Judges judges_;
};

}  // namespace ulpgate
