// A multiply and an add in f64, then one rounding to the output type.
#include "impl_common/rounding.h"
#include "impl_cpu/elementwise.h"
#include "ulpgate/variant.h"

namespace ulpgate::cpu {
namespace {

template <class T>
void widened(std::span<T> out, Progression progression, const Context& context) {
  const double start = progression.start;
  const double step = progression.step;
  tabulate(out, context.threads,
           [start, step](auto i) { return narrow<T>(start + static_cast<double>(i) * step); });
}

const Variant<Range> registration{{.name = "widened", .threaded = true},
                                  [](auto... args) { widened(args...); }};

}  // namespace
}  // namespace ulpgate::cpu
