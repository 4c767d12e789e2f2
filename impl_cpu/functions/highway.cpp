// Highway's own functions, inlined into the loop that ours have.
#include "impl_common/functions/family.h"
#include "impl_cpu/parts.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl_cpu/functions/highway.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

#include "impl_cpu/functions/steps-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace {

ULPGATE_ON_LANES auto by_highway(Exp /*op*/, auto tag, auto x) { return hn::Exp(tag, x); }
ULPGATE_ON_LANES auto by_highway(Log /*op*/, auto tag, auto x) { return hn::Log(tag, x); }
ULPGATE_ON_LANES auto by_highway(Tanh /*op*/, auto tag, auto x) { return hn::Tanh(tag, x); }

void call_highway(std::string_view name, const Part& part) {
  with_operation(name, ElementaryFunctions{}, [&]<class Op>(Op /*op*/) {
    with_form<Op>(part.types, [&]<class T, class>() {
      map_groups<T, 4>(part, [](auto& x, const auto& /*y*/) HWY_ATTR {
#pragma GCC unroll 4
        for (auto& each : x) each = by_highway(Op{}, hn::ScalableTag<ComputeOf<T>>(), each);
      });
    });
  });
}

}  // namespace
}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::cpu {

HWY_EXPORT(call_highway);

namespace {

template <class Op>
Variant<Op> highway(std::string_view caveat) {
  return {stating(kUsualUlps,
                  {.name = "highway", .source = "highway", .threaded = true, .caveat = caveat}),
          InParts{[](const Part& part) {
            HWY_DYNAMIC_DISPATCH(call_highway)
            (Op::name, part);
          }}};
}

const std::tuple registrations{
    highway<Exp>("It is wrong at NaN, and for large numbers that should give infinity."),
    highway<Log>("It is wrong at zero, infinity, NaN and negative numbers."), highway<Tanh>("")};

}  // namespace
}  // namespace ulpgate::cpu
#endif
