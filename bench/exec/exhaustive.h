// The supervisor's part of `check --exhaustive`.
#pragma once

#include "bench/exec/schedule.h"

namespace ulpgate {

struct ExhaustivePlan {
  // For each kind of problem, device and instruction set: one case for each kernel and FTZ mode.
  std::vector<std::vector<Case>> kinds{};
  std::vector<Problem> too_many{};
};

// `rows` are those of the ordinary check, which finds the kernels that cannot run here.
ExhaustivePlan plan_exhaustive(const std::vector<Case>& cases, const std::vector<Row>& rows);

struct Swept {
  Case subject;
  Tally tally{};

  [[nodiscard]] bool is_failure() const { return tally.wrong > 0 || !tally.damage.empty(); }
  [[nodiscard]] bool fails_the_gate() const {
    return is_failure() &&
           (tally.damage.empty() ? subject.caveat() : subject.caveat_for_damage()).empty();
  }
};

std::vector<Swept> sweep_every_input(const std::vector<Case>& rivals, int threads,
                                     Supervisor& supervisor,
                                     const std::function<void(const Step&)>& on_step);

}  // namespace ulpgate
