// The six comparisons, on keys and by float instructions.
#include "impl_cpu/compare/options.h"
#include "impl_cpu/elementwise.h"

namespace ulpgate::cpu {
namespace {

template <template <Order> class By, class Op>
Variant<Op> comparison(const Options& options) {
  return {options,
          [](auto x, auto y, std::span<std::uint8_t> out, Order order, const Context& context) {
            with_comparison<By, Op>(x, y, order, [&](auto left, auto right, auto formula) {
              map_pairs(left, right, out, context.threads, formula);
            });
          }};
}

const auto keys = for_each_comparison([]<class Op>(Op) { return comparison<ByKeys, Op>(kKeys); });
const auto floats =
    for_each_comparison([]<class Op>(Op) { return comparison<ByFloats, Op>(kFloatCompare); });

}  // namespace
}  // namespace ulpgate::cpu
