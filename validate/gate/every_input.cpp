#include "validate/gate/every_input.h"

namespace ulpgate {

std::optional<std::uint64_t> count_inputs(const Problem& kind) {
  const Operation& operation = operation_named(kind.op);
  std::size_t bits = 0;
  for (const Extent& input : operation.inputs_of(kind)) bits += info_of(input.type).bits;
  if (!operation.elementwise || bits > 32) return std::nullopt;
  return std::uint64_t{1} << bits;
}

Instance inputs_from(const Problem& kind, std::uint64_t first, std::size_t count) {
  Instance instance{kind};
  instance.problem.n = count;
  std::size_t shift = 0;
  for (const Extent& input : operation_named(kind.op).inputs_of(kind)) {
    const std::size_t bits = info_of(input.type).bits;
    const auto mask = static_cast<std::uint32_t>((std::uint64_t{1} << bits) - 1);
    instance.inputs.push_back(Array::generate(input.type, count, [=](std::size_t i) {
      return static_cast<std::uint32_t>(first + i) >> shift & mask;
    }));
    shift += bits;
  }
  return instance;
}

}  // namespace ulpgate
