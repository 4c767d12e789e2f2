#include "binding/claims.h"

#include <cfenv>

#include "bench/plan/problems.h"
#include "binding/arrays.h"
#include "binding/python_operation.h"
#include "core/float_mode.h"
#include "core/text.h"
#include "core/usage_error.h"
#include "validate/gate/task.h"

namespace ulpgate::python {
namespace {

// The references need FTZ off, and the caller's thread gets its own mode back.
class BorrowedThread {
 public:
  BorrowedThread() {
    std::fegetenv(&mode_);
    set_float_mode(Ftz::off);
  }
  ~BorrowedThread() { std::fesetenv(&mode_); }
  BorrowedThread(const BorrowedThread&) = delete;
  BorrowedThread& operator=(const BorrowedThread&) = delete;

 private:
  std::fenv_t mode_{};
};

ArrayView view_of(const Values& values) {
  return {dtype_named(values.first), bytes_in(values.second)};
}

Problem problem_of(const Operation& operation, NamesBy named, std::uint64_t n) {
  ProblemSelectors selectors{{operation.name}, named["dtype"], named["to"]};
  named.erase("dtype");
  named.erase("to");
  selectors.parameters = named;
  if (!operation.inputs.empty()) selectors.n = {std::to_string(n)};
  return one_problem(operation, selectors);
}

}  // namespace

std::string fault_in_claim(const nb::object& op, NamesBy selectors,
                           const std::vector<Values>& operands, const std::vector<Values>& claims,
                           const std::string& ftz) {
  const BorrowedThread thread;
  Instance instance;
  for (const Values& operand : operands)
    instance.inputs.push_back(Array::copy_of(view_of(operand)));
  const std::uint64_t n = operands.empty() ? 0 : instance.inputs.front().size();

  // One's own is not registered, so its name may be used again.
  const auto own = nb::isinstance<nb::str>(op) ? nullptr : make_own_operation(definition_of(op));
  const Operation& operation = own ? *own : operation_named(nb::cast<std::string>(op));
  instance.problem = own ? Problem{.op = own->name, .types = {instance.inputs.at(0).dtype}, .n = n}
                         : problem_of(operation, std::move(selectors), n);

  const Task task(operation, std::move(instance));
  Views outputs;
  Array indices;
  for (const Extent& wanted : task.outputs()) {
    ArrayView& output = outputs.emplace_back(view_of(claims.at(outputs.size())));
    if (output.size() != wanted.length) {
      return fmt::format("{} has {}, not {}", outputs.size() == 1 ? "the output" : wanted.name,
                         counted(output.size(), "element"), with_commas(wanted.length));
    }
    if (output.dtype() != wanted.type) output = (indices = as_indices(output, wanted.type)).view();
  }
  const Findings findings = task.judge(outputs, choose("ftz", ftz, std::vector{Ftz::off, Ftz::on}));
  return findings.first ? task.wrong_element(findings).text("\n") : "";
}

}  // namespace ulpgate::python
