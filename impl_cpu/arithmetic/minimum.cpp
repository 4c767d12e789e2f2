// `minimum` and `maximum` written out, and the shortcuts found in real code.
#include "impl_common/minimum.h"

#include "impl_cpu/branches.h"
#include "impl_cpu/elementwise.h"

namespace ulpgate::cpu {
namespace {

template <class Op, class Formula>
Variant<Op> of_pairs(Options options, Formula formula) {
  options.threaded = true;
  return {options, [formula](auto x, auto y, auto out, const Context& context) {
            map_pairs(x, y, out, context.threads, formula);
          }};
}

template <class Op>
std::array<Variant<Op>, 4> variants() {
  constexpr bool kIsMinimum = std::same_as<Op, Minimum>;
  return {
      of_pairs<Op>({.name = "branchy"},
                   [](auto x, auto y) { return select_extreme<Op, ByBranches>(x, y); }),
      of_pairs<Op>({.name = "branchless"}, [](auto x, auto y) { return select_extreme<Op>(x, y); }),
      of_pairs<Op>({.name = kFminName<Op>, .source = "libm", .caveat = kFminCaveat},
                   []<class T>(T x, T y) { return narrow<T>(by_fmin<Op>(widen(x), widen(y))); }),
      // x86 has this as one instruction.
      of_pairs<Op>({.name = kIsMinimum ? "minps" : "maxps",
                    .caveat = "It gives y for two zeros, and if either operand is a NaN."},
                   [](auto x, auto y) {
                     const bool takes_x = kIsMinimum ? widen(x) < widen(y) : widen(x) > widen(y);
                     return takes_x ? x : y;
                   })};
}

[[maybe_unused]] const std::tuple registrations{variants<Minimum>(), variants<Maximum>()};

}  // namespace
}  // namespace ulpgate::cpu
