#pragma once

#include <memory>

#include "validate/operation.h"

namespace ulpgate {

// An instance with its judge: all that is needed to gate a kernel on it.
class Task {
 public:
  Task(const Operation& operation, Instance instance)
      : instance_(std::move(instance)),
        output_type_(operation.output_type(problem())),
        output_length_(operation.output_length(problem())),
        parameters_(operation.parameters(problem())),
        judge_(operation.make_judge(problem(), instance_.operands())) {}

  [[nodiscard]] const Problem& problem() const { return instance_.problem; }
  [[nodiscard]] ArrayView x() const { return instance_.x.view(); }
  [[nodiscard]] ArrayView y() const { return instance_.y.view(); }
  [[nodiscard]] std::size_t output_length() const { return output_length_; }
  [[nodiscard]] Dtype output_type() const { return output_type_; }
  [[nodiscard]] std::size_t output_bytes() const { return output_length_ * size_of(output_type_); }
  [[nodiscard]] const detail::Call& parameters() const { return parameters_; }
  [[nodiscard]] const Judge& judge() const { return *judge_; }

 private:
  Instance instance_;
  Dtype output_type_;
  std::size_t output_length_;
  detail::Call parameters_;
  std::unique_ptr<Judge> judge_;
};

}  // namespace ulpgate
