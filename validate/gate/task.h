#pragma once

#include "validate/gate/verdict.h"
#include "validate/operation.h"

namespace ulpgate {

// How often a task's outputs will be judged. If seldom, the operation may vouch for them.
enum class Use : std::uint8_t { often, seldom };

// An instance with its judges, which are made when they are first needed: all that it takes to gate
// a kernel on it.
class Task {
 public:
  Task(const Operation& operation, Instance instance, Use use = Use::often);

  [[nodiscard]] const Operation& operation() const { return *operation_; }
  [[nodiscard]] const Instance& instance() const { return instance_; }
  [[nodiscard]] const Problem& problem() const { return instance_.problem; }
  [[nodiscard]] const Operands& operands() const { return operands_; }
  [[nodiscard]] const Extents& outputs() const { return outputs_; }
  [[nodiscard]] const std::vector<double>& arguments() const { return arguments_; }
  // All that a kernel must read and write.
  [[nodiscard]] std::uint64_t bytes() const;

  [[nodiscard]] const Judge& judge_of(std::size_t output) const { return *made_judges()[output]; }
  [[nodiscard]] Findings judge(const Views& outputs, Ftz ftz) const;
  [[nodiscard]] std::vector<Array> references() const;
  // Of findings that have a counterexample.
  [[nodiscard]] WrongElement wrong_element(const Findings& findings) const;

 private:
  [[nodiscard]] const Judges& made_judges() const;

  const Operation* operation_;
  Use use_;
  Instance instance_;
  Operands operands_;
  Extents outputs_;
  std::vector<double> arguments_;
  mutable Judges judges_;
};

// Frameworks give indices in any integer type. One that `to` cannot hold becomes its greatest
// value, which is no index.
Array as_indices(ArrayView integers, Dtype to);

}  // namespace ulpgate
