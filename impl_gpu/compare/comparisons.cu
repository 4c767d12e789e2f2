// The six comparisons, on keys and by float instructions: the same formulas as on the CPU.
#include "impl_gpu/compare/options.cuh"
#include "impl_gpu/elementwise.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

template <template <Order> class By, class Op>
Variant<Op> comparison(const Options& options) {
  return {options,
          [](auto x, auto y, std::span<std::uint8_t> out, Order order, const Context& context) {
            with_comparison<By, Op>(x.data(), y.data(), order,
                                    [&](auto left, auto right, auto formula) {
                                      map_pairs(left, right, out, formula, stream_of(context));
                                    });
          }};
}

const auto keys =
    for_each_comparison([]<class Op>(Op) { return comparison<ByGpuKeys, Op>(kKeys); });
const auto floats =
    for_each_comparison([]<class Op>(Op) { return comparison<ByGpuFloats, Op>(kFloatCompare); });

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
