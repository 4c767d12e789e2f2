#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/exec/outcome.h"
#include "bench/plan/case.h"
#include "validate/operation.h"

namespace ulpgate {

// One variant's output, or a claimed one, which has no device.
struct Evaluated {
  std::string variant;
  std::optional<DeviceId> device;
  Mode mode;
  std::string_view caveat;
  Outcome outcome;
  // None after a crash.
  std::optional<Array> output;
};

struct Evaluation {
  Instance instance;
  Array reference;
  std::vector<Evaluated> results{};
};

void print_as_text(const Evaluation& evaluation);
void print_as_json(const Evaluation& evaluation);

}  // namespace ulpgate
