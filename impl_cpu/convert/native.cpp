// Between the types of C++, its own conversion rounds once.
#include "impl_cpu/elementwise.h"
#include "ulpgate/exact.h"

namespace ulpgate::cpu {
namespace {

template <class T, class To>
void native_conversion(std::span<const T> x, std::span<To> out, const Context& context) {
  map_elements(x, out, context.threads, [](T value) { return static_cast<To>(value); });
}

const Variant<WideConvert> registration{{.name = "native", .threaded = true},
                                        [](auto... args) { native_conversion(args...); }};

}  // namespace
}  // namespace ulpgate::cpu
