// One fused multiply-add. Without the instruction, the C library computes it.
#include <cmath>

#include "impl_common/rounding.h"
#include "impl_cpu/elementwise.h"
#include "ulpgate/variant.h"

namespace ulpgate::cpu {
namespace {

template <class T>
void fused(std::span<T> out, Progression progression, const Context& context) {
  using Compute = ComputeOf<T>;
  const auto start = static_cast<Compute>(progression.start);
  const auto step = static_cast<Compute>(progression.step);
  tabulate(out, context.threads, [start, step](auto i) {
    return narrow<T>(std::fma(static_cast<Compute>(i), step, start));
  });
}

const Variant<Range> registration{{.name = "fma", .threaded = true},
                                  [](auto... args) { fused(args...); }};

}  // namespace
}  // namespace ulpgate::cpu
