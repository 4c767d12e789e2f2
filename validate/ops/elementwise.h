// What the operations share whose output element i depends on the inputs at i alone.
#pragma once

#include <functional>

#include "validate/operation.h"

namespace ulpgate {

class ElementwiseOperation : public Operation {
 public:
  template <class Signature>
  explicit ElementwiseOperation(Signature /*signature*/, std::size_t operands = 1)
      : name_(Signature::name),
        types_(types_of(typename Signature::Forms{})),
        operands_(operands) {}

  [[nodiscard]] std::string name() const final { return name_; }
  [[nodiscard]] Axes axes() const override;
  [[nodiscard]] Dtype output_type(const Problem& problem) const override {
    return problem.types.to.value_or(problem.types.dtype);
  }
  [[nodiscard]] std::uint64_t working_bytes(const Problem& problem) const override {
    return output_bytes(problem);
  }
  // For a float type: the families that it shares with the sorts.
  [[nodiscard]] Array generate(const Problem& problem) const override;

 protected:
  // An entry of a preset.
  [[nodiscard]] Problem entry(Types types, const std::string& input, int log2_n,
                              std::optional<Order> order = {}) const {
    return {name_, types, order, {}, input, std::uint64_t{1} << log2_n};
  }

 private:
  std::string name_;
  std::vector<Types> types_;
  std::size_t operands_;
};

std::vector<Instance> instances_of(const Problem& kind, std::vector<Array> arrays);

// Whether `actual` is an answer for element `index` once FTZ has had its say.
using AllowsFlushed = std::function<bool(std::size_t index, std::uint64_t actual)>;

// Accepts the bits expected, any NaN for a NaN, and with FTZ on whatever `allows_flushed` does.
std::unique_ptr<Judge> make_exact_judge(Operands operands, Array expected,
                                        AllowsFlushed allows_flushed = {});

}  // namespace ulpgate
