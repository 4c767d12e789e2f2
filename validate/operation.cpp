#include "validate/operation.h"

#include <cmath>
#include <map>

#include "core/text.h"
#include "core/usage_error.h"
#include "core/variant_registry.h"

namespace ulpgate {
namespace {

std::multimap<int, std::unique_ptr<Operation>>& operations_by_position() {
  static std::multimap<int, std::unique_ptr<Operation>> by_position;
  return by_position;
}

// Each way to complete the settings of `problem`; none if `kind` rules it out.
std::vector<std::vector<Setting>> completions_of(const Problem& problem, const Problem& kind,
                                                 const std::vector<Parameter>& parameters) {
  std::vector<std::vector<Setting>> completions(1);
  for (const Parameter& parameter : parameters) {
    if (!parameter.applies_to(kind.types)) continue;
    const Setting* set = kind.find(parameter.name);
    if (parameter.is_of_each_input()) {
      const Setting* own = problem.find(parameter.name);
      if (parameter.role != Role::bound && set != nullptr && *set != *own) return {};
      set = own;
    }
    completions =
        crossed(completions, set == nullptr ? parameter.set_to_each(parameter.values_in(kind.types))
                                            : std::vector{*set});
  }
  return completions;
}

void check_stated_bound(const Kernel& kernel, double ulps) {
  const Parameter* bound = operation_named(kernel.op).parameter(kUlps);
  if (bound == nullptr || !bound->applies_to(kernel.types)) {
    throw UsageError("the variant {} states its ulps, but {} of {} has no --ulps",
                     quote(kernel.options.name), kernel.op, name_of(kernel.types.dtype));
  }
  if (!std::isfinite(ulps) || ulps < kLeastUlps) {
    throw UsageError("the variant {} states {} ulps; a bound is finite, and at least {}",
                     quote(kernel.options.name), ulps, kLeastUlps);
  }
}

}  // namespace

Instance row_alone(const Instance& instance, std::size_t row) {
  Instance alone{instance.problem};
  const std::size_t cols = alone.problem.n = instance.problem.rows().cols;
  for (const Array& input : instance.inputs)
    alone.inputs.push_back(Array::copy_of(input.view().slice(row * cols, cols)));
  return alone;
}

std::vector<double> Operation::arguments(const Problem& problem) const {
  std::vector<double> values;
  values.reserve(problem.settings.size());
  for (const Setting& setting : problem.settings) values.push_back(setting.value);
  return values;
}

Names Operation::argument_names() const {
  Names names;
  for (const Parameter& parameter : parameters) names.push_back(parameter.name);
  return names;
}

// Each type's first problem of `quick`, made long enough to outgrow a GPU's cache and to take some
// ten times as long as a launch. The host needs a second for each case of that size.
std::vector<Problem> Operation::gpu_preset(Preset preset) const {
  constexpr std::uint64_t kLeastMoved = std::uint64_t{1} << 27;
  std::vector<Problem> problems;
  std::vector<Types> lengthened;
  for (Problem problem : this->preset(Preset::quick)) {
    if (problem.repeats() || contains(lengthened, problem.types)) continue;
    lengthened.push_back(problem.types);
    while (bytes_of(inputs_of(problem)) + bytes_of(outputs_of(problem)) < kLeastMoved)
      problem.n *= 2;
    problems.push_back(problem);
  }
  if (preset == Preset::quick) return problems;
  for (const Problem& problem : largest_problems()) problems.push_back(problem);
  return problems;
}

Instance Operation::generate_instance(const Problem& problem) const {
  Instance instance{problem};
  for (Problem seeded = problem; instance.inputs.size() < inputs.size();
       seeded.seed = ~scramble(seeded.seed)) {
    instance.inputs.push_back(generate(seeded, instance.inputs.size()));
  }
  return instance;
}

std::vector<Instance> Operation::edge_corpus(const Problem& kind) const {
  std::vector<Instance> instances;
  for (const Instance& instance : corpus(kind_of(kind))) {
    for (auto& completion : completions_of(instance.problem, kind, parameters)) {
      instances.emplace_back(instance).problem.settings = std::move(completion);
    }
  }
  std::stable_sort(instances.begin(), instances.end(),
                   [](const Instance& a, const Instance& b) { return a.problem.n < b.problem.n; });
  return instances;
}

OperationRegistration::OperationRegistration(int position, std::unique_ptr<Operation> operation) {
  operations_by_position().emplace(position, std::move(operation));
}

Operations all_operations() {
  Operations operations;
  for (const auto& [position, operation] : operations_by_position()) {
    operations.push_back(operation.get());
  }
  return operations;
}

Names names_of(const Operations& operations) {
  Names names;
  for (const Operation* operation : operations) names.push_back(operation->name);
  return names;
}

const Operation& operation_named(std::string_view name) {
  const Operations operations = all_operations();
  return *operations[choose_name("operation", name, names_of(operations))];
}

void check_registrations() {
  Names names;
  for (const Operation* operation : all_operations()) {
    require_plain_name("operation", operation->name);
    if (contains(names, operation->name)) {
      throw UsageError("the operation name {} is taken; give yours another",
                       quote(operation->name));
    }
    names.push_back(operation->name);
    if (std::max(operation->inputs.size(), operation->outputs.size()) > detail::kMostBuffers ||
        operation->parameters.size() > detail::kMostParameters) {
      throw UsageError("{} has more buffers or parameters than a call holds", operation->name);
    }
    operation->check_definition();
  }
  for (const Kernel& kernel : all_kernels()) {
    if (!contains(names, kernel.op)) {
      throw UsageError(
          "the variant {} is for the operation {}, which does not exist; an operation of your own "
          "needs a ulpgate::Definition",
          quote(kernel.options.name), quote(kernel.op));
    }
    if (kernel.options.ulps) check_stated_bound(kernel, *kernel.options.ulps);
  }
  check_kernels();
}

}  // namespace ulpgate
