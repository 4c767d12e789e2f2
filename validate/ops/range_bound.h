// The contract of `range`, in exact arithmetic.
#pragma once

#include <cstdint>

#include "core/names.h"
#include "ulpgate/call.h"
#include "validate/numbers/exact_sum.h"

namespace ulpgate {

constexpr FloatFormat compute_format_of(Dtype dtype) { return dtype == Dtype::f64 ? kF64 : kF32; }

struct RangeBound {
  Dtype dtype;
  Progression progression;
  Ftz ftz;

  // v = start + i * step
  [[nodiscard]] ExactSum value(std::uint64_t i) const;
  // round(v), round(v - e) and round(v + e)
  [[nodiscard]] std::uint64_t nearest(std::uint64_t i) const;
  [[nodiscard]] std::uint64_t lowest(std::uint64_t i) const;
  [[nodiscard]] std::uint64_t highest(std::uint64_t i) const;

  [[nodiscard]] bool allows(std::uint64_t i, std::uint64_t output) const;

  // |output - v| in ulps of max(|start|, |v|), for a finite output.
  [[nodiscard]] double error_in_ulps(std::uint64_t i, std::uint64_t output) const;
};

}  // namespace ulpgate
