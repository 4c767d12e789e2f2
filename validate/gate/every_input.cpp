#include "validate/gate/every_input.h"

namespace ulpgate {

std::optional<std::uint64_t> count_inputs(const Problem& kind) {
  const Axes axes = operation_named(kind.op).axes();
  const std::size_t bits = 8 * size_of(kind.types.dtype) * axes.operands;
  if (!axes.elementwise || bits > 32) return std::nullopt;
  return std::uint64_t{1} << bits;
}

Instance inputs_from(const Problem& kind, std::uint64_t first, std::size_t count) {
  const auto bits_from = [&](int shift) {
    return Array::generate(kind.types.dtype, count, [=](std::size_t i) {
      return static_cast<std::uint32_t>(first + i) >> shift;
    });
  };
  Instance instance{kind, bits_from(0)};
  instance.problem.n = count;
  if (operation_named(kind.op).axes().operands == 2) instance.y = bits_from(16);
  return instance;
}

}  // namespace ulpgate
