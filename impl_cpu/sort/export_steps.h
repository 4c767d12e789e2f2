#pragma once

// Specialises the template `name` to return the best target's `steps_32()` and `steps_64()`. Each
// has a name of its own because Highway 1.0 cannot dispatch to a template.
#define ULPGATE_EXPORT_STEPS(name, Steps32, Steps64) \
  HWY_EXPORT(steps_32);                              \
  HWY_EXPORT(steps_64);                              \
  template <>                                        \
  Steps32 name() {                                   \
    return HWY_DYNAMIC_DISPATCH(steps_32)();         \
  }                                                  \
  template <>                                        \
  Steps64 name() {                                   \
    return HWY_DYNAMIC_DISPATCH(steps_64)();         \
  }
