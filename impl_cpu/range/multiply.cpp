// A multiply, then an add. The build forbids the compiler to fuse them.
#include "impl_common/rounding.h"
#include "impl_cpu/elementwise.h"
#include "ulpgate/variant.h"

namespace ulpgate::cpu {
namespace {

template <class T>
void multiply(std::span<T> out, Progression progression, const Context& context) {
  using Compute = ComputeOf<T>;
  const auto start = static_cast<Compute>(progression.start);
  const auto step = static_cast<Compute>(progression.step);
  tabulate(out, context.threads,
           [start, step](auto i) { return narrow<T>(start + static_cast<Compute>(i) * step); });
}

const Variant<Range> registration{{.name = "multiply", .threaded = true},
                                  [](auto... args) { multiply(args...); }};

}  // namespace
}  // namespace ulpgate::cpu
