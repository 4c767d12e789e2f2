// ulpgate._native. python/ulpgate/built.py has its types.
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include "bench/cli/commands.h"
#include "bench/exec/interrupt.h"
#include "bench/exec/reproduce.h"
#include "bench/exec/worker.h"
#include "binding/arrays.h"
#include "binding/claims.h"
#include "binding/python_kernel.h"
#include "binding/python_operation.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate::python {
namespace {

// With no exec, so that a framework is imported once for all the workers.
pid_t fork_interpreter() {
  PyOS_BeforeFork();
  const pid_t child = fork();
  (child == 0 ? PyOS_AfterFork_Child : PyOS_AfterFork_Parent)();
  return child;
}

int run_words(const Names& words) {
  std::vector<const char*> argv{"ulpgate"};
  for (const std::string& word : words) argv.push_back(word.c_str());
  prepare_process();
  name_the_installed_program();
  try {
    return run_command_line(static_cast<int>(argv.size()), argv.data(),
                            {fork_interpreter, serve_supervisor});
  } catch (const Interrupted& interrupted) {
    interrupted.end_process();
  }
}

nb::dict signature(const nb::object& op) {
  if (nb::isinstance<nb::str>(op)) return signature_of(operation_named(nb::cast<std::string>(op)));
  const std::unique_ptr<Operation> own = make_own_operation(definition_of(op));
  require_plain_name("operation", own->name);
  if (contains(names_of(all_operations()), own->name)) {
    throw UsageError("the operation name {} is taken; give yours another", quote(own->name));
  }
  own->check_definition();
  return signature_of(*own);
}

Names type_names() {
  Names names;
  for (const TypeInfo& type : kTypeTable) names.emplace_back(type.name);
  return names;
}

void raise_usage_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const UsageError& error) {
    const nb::object type = nb::module_::import_("ulpgate.errors").attr("UsageError");
    PyErr_SetString(type.ptr(), error.what());
  }
}

void define(nb::module_& module) {
  nb::register_exception_translator(raise_usage_error);
  module.def("type_names", type_names);
  module.def("type_named", [](const std::string& alias) { return name_of(dtype_named(alias)); });
  module.def("signature", signature);
  module.def("array_at", array_at, nb::rv_policy::reference, nb::arg("address"), nb::arg("shape"),
             nb::arg("dtype"), nb::arg("gpu").none());
  module.def("fault_in_claim", fault_in_claim);
  module.def("add_operation",
             [](const nb::object& own) { register_own_operation(definition_of(own)); });
  module.def("add_kernel", add_python_kernel);
  module.def("run_words", run_words);
}

}  // namespace
}  // namespace ulpgate::python

// NOLINTNEXTLINE: nanobind's macro.
NB_MODULE(_native, module) { ulpgate::python::define(module); }
