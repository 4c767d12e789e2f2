// Masks in place of branches, which also lets the compiler vectorise.
#include "impl_common/casts.h"
#include "impl_common/rounding.h"
#include "impl_common/variants.h"
#include "impl_cpu/elementwise.h"

namespace ulpgate::cpu {
namespace {

template <class T, class To>
void branchless(std::span<const T> x, std::span<To> out, const Context& context) {
  map_elements(x, out, context.threads, [](T value) { return branchless_cast<To>(widen(value)); });
}

const Variants<Cast, FurtherCast> registration{{.name = "branchless", .threaded = true},
                                               [](auto... args) { branchless(args...); }};

}  // namespace
}  // namespace ulpgate::cpu
