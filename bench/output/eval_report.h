#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/exec/outcome.h"
#include "bench/plan/case.h"
#include "validate/gate/task.h"

namespace ulpgate {

// One variant's outputs, or claimed ones, which have no device.
struct Evaluated {
  std::string variant;
  std::optional<DeviceId> device;
  Mode mode;
  std::string_view caveat;
  Outcome outcome;
  // None after a crash, nor of a claim that is too long to print.
  std::vector<Array> outputs;
  // Of a claim: sentences on what the status does not say.
  Names notes{};
  bool lacks_digits = false;
};

struct Evaluation {
  const Task* task;
  std::vector<Array> references;
  std::vector<Evaluated> results{};
  Names remarks{};
};

void print_as_text(const Evaluation& evaluation);
void print_as_json(const Evaluation& evaluation);

}  // namespace ulpgate
