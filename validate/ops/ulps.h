// The parameter `ulps`.
#pragma once

#include <cmath>

#include "core/usage_error.h"
#include "validate/declaration.h"

namespace ulpgate {

inline Parameter ulps_parameter(decltype(Parameter::by_type) usual) {
  return {.name = std::string(kUlps),
          .kind = ParameterKind::real,
          .help = "The error allowed, from 0.5 (default 4, 1 for 16 bits, 32 for rows)",
          .by_type = usual};
}

inline void require_possible_ulps(const Problem& problem) {
  const Setting* ulps = problem.find(kUlps);
  if (ulps != nullptr && ulps->value < kLeastUlps) {
    throw UsageError("--ulps must be at least {}, which is correct rounding", kLeastUlps);
  }
}

// Rounded up, and past the error of the estimate.
inline std::string advice_on_ulps(double error) {
  if (!(error < 1e15)) return "";
  const double scale = std::pow(10.0, 2 - std::floor(std::log10(error)));
  return fmt::format("; this output needs ulps {:.3g}", std::ceil(error * 1.002 * scale) / scale);
}

}  // namespace ulpgate
