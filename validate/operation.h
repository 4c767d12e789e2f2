// All that the harness knows of an operation.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "core/problem.h"
#include "ulpgate/variant.h"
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

template <class... Form>
std::vector<Types> types_of(detail::TypeList<Form...> /*forms*/) {
  return {detail::types_of(Form{})...};
}

struct Axes {
  // Of those that fit what is named, the first is the default.
  std::vector<Types> types = types_of(detail::Floats{});
  Choices<Order> order{};
  Choices<Direction> direction{};
  Choices<std::string> input{};
  // The arrays that it reads: none if it is given bounds instead.
  std::size_t operands = 1;
  // Whether each output element depends on the inputs at its own index alone.
  bool elementwise = false;
};

// A problem with its input.
struct Instance {
  Problem problem{};
  Array x{};
  Array y{};

  [[nodiscard]] Operands operands() const { return {x.view(), y.view()}; }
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

  [[nodiscard]] virtual Dtype output_type(const Problem& problem) const = 0;
  [[nodiscard]] virtual std::uint64_t output_length(const Problem& problem) const {
    return problem.n;
  }
  // The most that making the input and the judge take beside the input itself.
  [[nodiscard]] virtual std::uint64_t working_bytes(const Problem& problem) const = 0;
  // The parameters of a kernel's call.
  [[nodiscard]] virtual detail::Call parameters(const Problem& /*problem*/) const { return {}; }

  // The input of the family `problem.input`.
  [[nodiscard]] virtual Array generate(const Problem& problem) const = 0;
  // Its `y`, for an operation that has one: by default, the same family from another seed.
  [[nodiscard]] virtual Array generate_second(const Problem& problem) const;
  // The edge corpus for the types and order of `kind`.
  [[nodiscard]] virtual std::vector<Instance> corpus(const Problem& kind) const = 0;
  // The judge may keep the views.
  [[nodiscard]] virtual std::unique_ptr<Judge> make_judge(const Problem& problem,
                                                          Operands operands) const = 0;

  [[nodiscard]] Instance generate_instance(const Problem& problem) const;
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
