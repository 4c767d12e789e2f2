#pragma once

// Defines `name<Key32>()` and `name<Key64>()`, which return the best target's `steps_32()` and
// `steps_64()`. Each has a name of its own because Highway 1.0 cannot dispatch to a template.
#define ULPGATE_EXPORT_STEPS(name, Key32, Key64) \
  HWY_EXPORT(steps_32);                          \
  HWY_EXPORT(steps_64);                          \
  template <>                                    \
  decltype(name<Key32>()) name<Key32>() {        \
    return HWY_DYNAMIC_DISPATCH(steps_32)();     \
  }                                              \
  template <>                                    \
  decltype(name<Key64>()) name<Key64>() {        \
    return HWY_DYNAMIC_DISPATCH(steps_64)();     \
  }
