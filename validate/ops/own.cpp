#include "validate/ops/own.h"

#include <cmath>

#include "core/activity.h"
#include "core/text.h"
#include "core/usage_error.h"
#include "core/variant_registry.h"
#include "validate/ops/elementwise.h"
#include "validate/ops/operand_corpus.h"
#include "validate/ops/real_judge.h"

namespace ulpgate {
namespace {

class UsersOperation final : public ElementwiseOperation {
 public:
  explicit UsersOperation(OwnDefinition own)
      : ElementwiseOperation(
            declare_elementwise(own.name, types_of(detail::Floats{}), own.operands)),
        own_(std::move(own)) {
    families.emplace_back("specials");
    std::erase_if(types, [&](Types each) { return !has_precision_for(each.dtype); });
  }

  void check_definition() const override {
    const double ulps = own_.accuracy.ulps.value_or(1);
    if (!std::isfinite(ulps) || ulps < 0.5) {
      throw UsageError("the bound of {} is {} ulps; give at least 0.5, or none for exact bits",
                       name, ulps);
    }
    for (const Types each : types_of(detail::Floats{})) {
      if (has_precision_for(each.dtype) || !has_kernel(name, each)) continue;
      throw UsageError(
          "{} has a kernel for {}, and its reference is no more precise than that; write the "
          "reference with ulpgate::Real",
          name, name_of(each.dtype));
    }
    if (types.empty()) throw UsageError("the reference of {} must return a ulpgate::Real", name);
  }

  [[nodiscard]] std::vector<Problem> preset(Preset preset) const override {
    if (preset == Preset::quick) return entries({"normal"}, {16});
    std::vector<Problem> problems = entries(families, {16});
    for (const Problem& problem : entries({"normal"}, {10, 20})) problems.push_back(problem);
    return problems;
  }

  [[nodiscard]] std::vector<Problem> largest_problems() const override {
    return entries({"normal"}, {26});
  }

  [[nodiscard]] std::uint64_t working_bytes(const Problem& problem) const override {
    return 16 * problem.n;
  }

  [[nodiscard]] std::vector<Instance> corpus(const Problem& kind) const override {
    std::vector<Instance> instances = ElementwiseOperation::corpus(kind);
    if (inputs.size() == 1) {
      for (Instance& more : corpus_of_a_function(kind)) instances.push_back(std::move(more));
    }
    return instances;
  }

  [[nodiscard]] Judges make_judges(const Problem& /*problem*/,
                                   const Operands& operands) const override {
    return judges(own_.make_judge(operands));
  }

 private:
  [[nodiscard]] bool has_precision_for(Dtype dtype) const {
    return own_.precision > format_of(dtype).fraction_bits + 1;
  }

  // For the types that have a kernel.
  [[nodiscard]] std::vector<Problem> entries(const Names& of_families,
                                             const std::vector<int>& log2_lengths) const {
    std::vector<Problem> problems;
    for (const Types each : types) {
      if (!has_kernel(name, each)) continue;
      for (const std::string& family : of_families) {
        for (const int log2_n : log2_lengths) problems.push_back(entry(each, family, log2_n));
      }
    }
    return problems;
  }

  OwnDefinition own_;
};

}  // namespace

std::unique_ptr<Operation> make_own_operation(OwnDefinition definition) {
  return std::make_unique<UsersOperation>(std::move(definition));
}

void register_own_operation(OwnDefinition definition) {
  constexpr int kAfterTheBuiltIn = 1000;
  const OperationRegistration registration(kAfterTheBuiltIn,
                                           make_own_operation(std::move(definition)));
}

void detail::add_operation(detail::OwnOperation operation) {
  const auto reference = [function = std::move(operation.reference)](std::size_t /*index*/,
                                                                     std::span<const double> x) {
    return run_users_code(Doing::reference, [&] { return function(x); });
  };
  register_own_operation({std::string(operation.name), operation.operands, operation.accuracy,
                          operation.precision,
                          [reference, accuracy = operation.accuracy](const Operands& operands) {
                            return make_real_judge(operands, {reference}, accuracy);
                          }});
}

}  // namespace ulpgate
