#include "validate/gate/conventions.h"

#include <bit>

#include "core/text.h"

namespace ulpgate {
namespace {

bool is_right_by(const Readings& readings, const Operation& operation, const Answer& given) {
  std::optional<Answer> answer = given;
  for (const Reading& reading : readings) {
    if (answer) answer = reading.read(*answer);
  }
  if (!answer) return false;
  const Task task(operation, std::move(answer->instance), Use::seldom);
  return task.judge({answer->out.view()}, Ftz::off).mismatches == 0;
}

std::vector<Convention> conventions_in_one_row(const Task& task, ArrayView out) {
  const Answer answer{task.instance(), Array::copy_of(out)};
  Readings possible = task.operation().readings();
  std::erase_if(possible, [&](const Reading& reading) { return !reading.read(answer); });
  for (int count = 1; count <= std::ssize(possible); ++count) {
    for (unsigned subset = 1; subset < 1U << possible.size(); ++subset) {
      if (std::popcount(subset) != count) continue;
      Readings chosen;
      std::vector<Convention> conventions;
      for (std::size_t i = 0; i < possible.size(); ++i) {
        if ((subset >> i & 1) == 0) continue;
        chosen.push_back(possible[i]);
        conventions.push_back(possible[i].convention);
      }
      if (is_right_by(chosen, task.operation(), answer)) return conventions;
    }
  }
  return {};
}

}  // namespace

std::vector<Convention> conventions_in(const Task& task, const Views& outputs) {
  if (task.judge(outputs, Ftz::on).mismatches == 0) return {Convention::flush};
  if (outputs.size() > 1 || task.operation().readings().empty()) return {};
  const std::size_t rows = task.problem().rows().count;
  if (rows <= 1) return conventions_in_one_row(task, outputs.front());

  std::vector<Convention> all;
  const std::size_t length = outputs.front().size() / rows;
  for (std::size_t row = 0; row < rows; ++row) {
    const Task alone(task.operation(), row_alone(task.instance(), row));
    const ArrayView out = outputs.front().slice(row * length, length);
    if (alone.judge({out}, Ftz::off).mismatches == 0) continue;
    const std::vector<Convention> found = conventions_in_one_row(alone, out);
    if (found.empty()) return {};
    for (const Convention convention : found) add_once(all, convention);
  }
  return all;
}

}  // namespace ulpgate
