#include "core/problem.h"

#include <fmt/format.h>

#include "core/names.h"

namespace ulpgate {

std::vector<Axis> axes_of(const Problem& problem) {
  std::vector<Axis> axes{{"dtype", name_of(problem.types.dtype)},
                         {"to", name_of(problem.types.to)},
                         {"order", name_of(problem.order)},
                         {"direction", name_of(problem.direction)},
                         {"input", problem.input},
                         {"n", std::to_string(problem.n)}};
  std::erase_if(axes, [](const Axis& axis) { return axis.second.empty(); });
  return axes;
}

std::string name_of(const Problem& problem) {
  std::string name = problem.op;
  for (const auto& [axis, value] : axes_of(problem)) name += fmt::format("/{}:{}", axis, value);
  return name;
}

std::string name_of(const RangeBounds& bounds) {
  return fmt::format("start={}_stop={}_step={}", bounds.start, bounds.stop, bounds.step);
}

}  // namespace ulpgate
