// The conversions written out, element by element. `By` makes their choices.
#pragma once

#include "impl_common/converts.h"
#include "impl_common/small_floats.h"
#include "impl_common/variants.h"
#include "impl_cpu/elementwise.h"

namespace ulpgate::cpu {

template <class By>
struct ConvertBy {
  template <class T, class To>
  void operator()(std::span<const T> x, std::span<To> out, const Context& context) const {
    map_elements(x, out, context.threads, [](T value) { return convert<To, By>(value); });
  }
  template <SmallFloat T, class To>
  void operator()(std::span<const T> x, std::span<To> out, const Context& context) const {
    map_elements(x, out, context.threads,
                 [](T value) { return convert_from_small<To, By>(value); });
  }
  template <class T, class To>
  void operator()(std::span<const T> x, std::span<To> out, Overflow overflow,
                  const Context& context) const {
    map_elements(x, out, context.threads,
                 [overflow](T value) { return convert_to_small<To, By>(value, overflow); });
  }
};

}  // namespace ulpgate::cpu
