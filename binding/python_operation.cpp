#include "binding/python_operation.h"

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include "binding/arrays.h"
#include "validate/ops/array_reference.h"

namespace ulpgate::python {
namespace {

ArrayFunction function_of(const nb::object& definition, const char* part) {
  if (definition.attr(part).is_none()) return {};
  return [definition, part](const std::vector<Doubles>& operands) {
    return in_python([&] {
      nb::list copies;
      for (const Doubles& values : operands) {
        copies.append(nb::bytearray(values.data(), values.size() * sizeof(double)));
      }
      const nb::object answer = definition.attr("evaluate")(part, copies);
      Doubles values(operands.front().size());
      const std::span<const std::byte> bytes = bytes_in(answer);
      std::copy_n(bytes.begin(), std::min(bytes.size(), values.size() * sizeof(double)),
                  std::as_writable_bytes(std::span(values)).begin());
      return values;
    });
  };
}

}  // namespace

OwnDefinition definition_of(const nb::object& definition) {
  const Accuracy accuracy{nb::cast<std::optional<double>>(definition.attr("ulps"))};
  return {nb::cast<std::string>(definition.attr("name")),
          nb::cast<std::size_t>(definition.attr("operands")), accuracy,
          std::numeric_limits<double>::digits,
          [reference = function_of(definition, "reference"),
           magnitude = function_of(definition, "magnitude"), accuracy](const Operands& operands) {
            return make_array_judge(operands, reference, magnitude, accuracy);
          }};
}

nb::dict signature_of(const Operation& operation) {
  Names operands;
  for (const Buffer& input : operation.inputs) operands.push_back(input.name);
  std::vector<std::pair<std::string, std::string>> forms;
  forms.reserve(operation.types.size());
  std::map<std::pair<std::string, std::string>, Names> output_types;
  for (const Types types : operation.types) {
    Names& names = output_types[forms.emplace_back(name_of(types.dtype), name_of(types.to))];
    for (const Buffer& output : operation.outputs)
      names.push_back(name_of(output.type_in(types.to.value_or(types.dtype))));
  }
  Names outputs;
  for (const Buffer& output : operation.outputs) outputs.push_back(output.name);
  std::map<std::string, Names> labels;
  Names counts;
  for (const Parameter& parameter : operation.parameters) {
    labels[parameter.name] = parameter.labels;
    if (parameter.kind == ParameterKind::count) counts.push_back(parameter.name);
  }
  const Parameter* direction = operation.parameter("direction");

  nb::dict fields;
  fields["name"] = operation.name;
  fields["operands"] = operands;
  fields["forms"] = forms;
  fields["arguments"] = operation.argument_names();
  fields["labels"] = labels;
  fields["counts"] = counts;
  fields["usual_direction"] =
      direction == nullptr ? "" : direction->set_to(direction->defaults.back()).text;
  fields["outputs"] = outputs;
  fields["output_types"] = output_types;
  fields["is_reduction"] = operation.outputs.front().length != nullptr;
  fields["is_elementwise"] = operation.elementwise;
  return fields;
}

}  // namespace ulpgate::python
