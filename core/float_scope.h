#pragma once

#include "core/float_mode.h"

namespace ulpgate {

class FloatModeScope {
 public:
  explicit FloatModeScope(Ftz ftz) { set_float_mode(ftz); }
  // The harness and its references always run with FTZ off.
  ~FloatModeScope() { set_float_mode(Ftz::off); }
  FloatModeScope(const FloatModeScope&) = delete;
  FloatModeScope& operator=(const FloatModeScope&) = delete;
};

}  // namespace ulpgate
