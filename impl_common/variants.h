#pragma once

#include "ulpgate/exact.h"

namespace ulpgate {

// Registers one kernel under each of several signatures.
template <class... Signature>
struct Variants {
  template <class Kernel>
  Variants(const Options& options, const Kernel& kernel) {
    (static_cast<void>(Variant<Signature>(options, kernel)), ...);
  }
};

}  // namespace ulpgate
