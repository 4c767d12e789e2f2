#include "validate/gate/task.h"

#include "validate/numbers/value_text.h"

namespace ulpgate {

Task::Task(const Operation& operation, Instance instance, Use use)
    : operation_(&operation),
      use_(use),
      instance_(std::move(instance)),
      outputs_(operation.outputs_of(problem())),
      arguments_(operation.arguments(problem())) {
  for (std::size_t i = 0; i < operation.inputs.size(); ++i) {
    operands_.push_back({operation.inputs[i].name, instance_.inputs.at(i).view()});
  }
}

const Judges& Task::made_judges() const {
  if (judges_.empty()) judges_ = operation_->make_judges(problem(), operands_);
  return judges_;
}

std::uint64_t Task::bytes() const {
  std::uint64_t bytes = bytes_of(outputs_);
  for (const Operand& operand : operands_) bytes += operand.values.bytes().size();
  return bytes;
}

Findings Task::judge(const Views& outputs, Ftz ftz) const {
  Findings all;
  if (use_ == Use::seldom && operation_->vouches(problem(), operands_, outputs)) return all;
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    Findings findings = made_judges().at(i)->judge(outputs[i], ftz);
    if (findings.first) findings.first->output = i;
    all.add(findings);
  }
  return all;
}

std::vector<Array> Task::references() const {
  std::vector<Array> arrays;
  arrays.reserve(outputs_.size());
  for (const auto& judge : made_judges()) arrays.push_back(judge->reference());
  return arrays;
}

WrongElement Task::wrong_element(const Findings& findings) const {
  const Counterexample& first = findings.first.value();
  const Dtype type = part_of(outputs_[first.output].type);
  std::uint64_t elements = 0;
  for (const Extent& output : outputs_) elements += output.length;
  return {.output = std::string(outputs_[first.output].name),
          .index = first.index,
          .got = decimal_text(type, first.actual),
          .got_bits = bits_text(type, first.actual),
          .expected = decimal_text(type, first.expected),
          .expected_bits = bits_text(type, first.expected),
          .input = first.input,
          .wrong = findings.mismatches,
          .of = elements};
}

Array as_indices(ArrayView integers, Dtype to) {
  const TypeInfo& from = info_of(integers.dtype());
  const std::uint64_t greatest = ~std::uint64_t{0} >> (64 - info_of(to).bits);
  return Array::tabulate(to, integers.size(), [&](std::size_t i) {
    const bool is_negative =
        from.kind == NumberKind::signed_integer && integers[i] >> (from.bits - 1) != 0;
    return is_negative ? greatest : std::min(integers[i], greatest);
  });
}

}  // namespace ulpgate
