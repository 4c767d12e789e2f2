#include "validate/operation.h"

#include <map>

namespace ulpgate {
namespace {

std::multimap<int, std::unique_ptr<Operation>>& registry() {
  static std::multimap<int, std::unique_ptr<Operation>> by_position;
  return by_position;
}

}  // namespace

Array Operation::generate_second(const Problem& problem) const {
  Problem other = problem;
  other.seed = ~scramble(problem.seed);
  return generate(other);
}

Instance Operation::generate_instance(const Problem& problem) const {
  return {problem, generate(problem), axes().operands == 2 ? generate_second(problem) : Array{}};
}

std::uint64_t Operation::input_bytes(const Problem& problem) const {
  return axes().operands * problem.n * size_of(problem.types.dtype);
}

std::uint64_t Operation::output_bytes(const Problem& problem) const {
  return output_length(problem) * size_of(output_type(problem));
}

OperationRegistration::OperationRegistration(int position, std::unique_ptr<Operation> operation) {
  registry().emplace(position, std::move(operation));
}

std::vector<const Operation*> all_operations() {
  std::vector<const Operation*> operations;
  for (const auto& [position, operation] : registry()) operations.push_back(operation.get());
  return operations;
}

const Operation& operation_named(std::string_view name) {
  const std::vector<const Operation*> operations = all_operations();
  std::vector<std::string> names;
  names.reserve(operations.size());
  for (const Operation* operation : operations) names.push_back(operation->name());
  return *operations[choose_name("operation", name, names)];
}

}  // namespace ulpgate
