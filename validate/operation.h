// All that the harness knows of an operation.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/problem.h"
#include "ulpgate/call.h"
#include "validate/judge.h"

namespace ulpgate {

enum class Preset : std::uint8_t { quick, full };

// The values that an axis may take, and those that it takes when none is named. Both are empty if
// the axis does not apply.
template <class T>
struct Choices {
  std::vector<T> all{};
  std::vector<T> defaults{};
};

struct Axes {
  Choices<Dtype> dtype{{Dtype::f16, Dtype::bf16, Dtype::f32, Dtype::f64}, {Dtype::f32}};
  Choices<Dtype> to{};
  Choices<Order> order{};
  Choices<Direction> direction{};
  Choices<std::string> input{};
  // False for an operation that is given bounds in place of an array.
  bool reads_array = true;
};

// A problem with its input.
struct Instance {
  Problem problem{};
  Array x{};
};

class Operation {
 public:
  virtual ~Operation() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual Axes axes() const = 0;
  [[nodiscard]] virtual std::vector<Problem> preset(Preset preset) const = 0;
  // What a GPU runs besides: the sizes that it needs to reach its speed.
  [[nodiscard]] virtual std::vector<Problem> gpu_preset(Preset preset) const = 0;

  // Fills in what follows from the axes. Throws a UsageError for what the contract refuses.
  virtual void settle(Problem& /*problem*/) const {}

  // The output has `problem.n` elements of this type.
  [[nodiscard]] virtual Dtype output_type(const Problem& problem) const = 0;
  // The most that making the input and the judge take beside the input itself.
  [[nodiscard]] virtual std::uint64_t working_bytes(const Problem& problem) const = 0;
  // The parameters of a kernel's call.
  [[nodiscard]] virtual detail::Call parameters(const Problem& /*problem*/) const { return {}; }

  // The input of the family `problem.input`.
  [[nodiscard]] virtual Array generate(const Problem& problem) const = 0;
  // The edge corpus for the types and order of `kind`.
  [[nodiscard]] virtual std::vector<Instance> corpus(const Problem& kind) const = 0;
  // The judge may keep a view of `x`.
  [[nodiscard]] virtual std::unique_ptr<Judge> make_judge(const Problem& problem,
                                                          ArrayView x) const = 0;

  [[nodiscard]] std::uint64_t input_bytes(const Problem& problem) const;
  [[nodiscard]] std::uint64_t output_bytes(const Problem& problem) const;
};

// An operation registers itself with a static object of this type. Lists go by `position`.
struct OperationRegistration {
  OperationRegistration(int position, std::unique_ptr<Operation> operation);
};

std::vector<const Operation*> all_operations();

// Throws a UsageError that lists the operations.
const Operation& operation_named(std::string_view name);

}  // namespace ulpgate
