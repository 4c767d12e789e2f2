// One test and one branch for each special case.
#include <cmath>
#include <limits>

#include "impl_common/casts.h"
#include "impl_common/rounding.h"
#include "impl_common/variants.h"
#include "impl_cpu/branches.h"
#include "impl_cpu/elementwise.h"

namespace ulpgate::cpu {
namespace {

template <class To, class Float>
To branchy_cast(Float x) {
  if (std::isnan(x)) return behind_a_branch(To{0});
  if (x >= kPastMax<To, Float>) return behind_a_branch(std::numeric_limits<To>::max());
  if (x <= kLowest<To, Float>) return behind_a_branch(std::numeric_limits<To>::min());
  return native_cast<To>(x);
}

template <class T, class To>
void branchy(std::span<const T> x, std::span<To> out, const Context& context) {
  map_elements(x, out, context.threads, [](T value) { return branchy_cast<To>(widen(value)); });
}

const Variants<Cast, FurtherCast> registration{{.name = "branchy", .threaded = true},
                                               [](auto... args) { branchy(args...); }};

}  // namespace
}  // namespace ulpgate::cpu
