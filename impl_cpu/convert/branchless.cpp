// Masks in place of branches, which also lets the compiler vectorise.
#include "impl_common/converts.h"
#include "impl_cpu/elementwise.h"
#include "ulpgate/variant.h"

namespace ulpgate::cpu {
namespace {

template <class T, class To>
void branchless(std::span<const T> x, std::span<To> out, const Context& context) {
  map_elements(x, out, context.threads, [](T value) { return convert<To, ByMasks>(value); });
}

const Variant<Convert> registration{{.name = "branchless", .threaded = true},
                                    [](auto... args) { branchless(args...); }};

}  // namespace
}  // namespace ulpgate::cpu
