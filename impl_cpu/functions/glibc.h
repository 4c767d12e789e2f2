#pragma once

#include "ulpgate/functions.h"

namespace ulpgate::cpu {

// glibc scales a subnormal up by multiplying it.
template <class Op>
Options with_glibcs_caveat(Op /*op*/, Options options) {
  if (!std::is_same_v<Op, Log>) return options;
  options.caveat = "With FTZ on, a subnormal gets the logarithm of half the least one.";
  options.caveat_applies = [](Types types) { return types.dtype != Dtype::f16; };
  options.caveat_ftz = Ftz::on;
  return options;
}

}  // namespace ulpgate::cpu
