// The tuned functions. Highway includes this file once per target, and then calls the best copy.
// The 16-bit types compute in f32.
#include "impl_cpu/functions/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl_cpu/functions/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "impl_cpu/functions/lanes-inl.h"
#include "impl_cpu/functions/steps-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace {

template <class Of, class Op, class Vectors>
HWY_INLINE void evaluate_group(Op op, Vectors& x, [[maybe_unused]] const Vectors& y) {
  if constexpr (std::is_same_v<Op, Exp> || std::is_same_v<Op, Log>) {
    auto are_usual = Of::is_usual(op, x[0]);
#pragma GCC unroll 4
    for (std::size_t i = 1; i < kChains; ++i) are_usual = both(are_usual, Of::is_usual(op, x[i]));
    if (HWY_LIKELY(hn::AllTrue(hn::DFromV<typename Vectors::value_type>(), are_usual))) {
#pragma GCC unroll 4
      for (auto& each : x) each = Of::of_usual(op, each);
      return;
    }
  }
#pragma GCC unroll 4
  for (std::size_t i = 0; i < kChains; ++i) {
    if constexpr (std::is_same_v<Op, WideLogaddexp>) {
      x[i] = Of::of(op, x[i], y[i]);
    } else {
      x[i] = Of::of(op, x[i]);
    }
  }
}

template <class T, class Of, class Op>
void evaluate(const Part& part) {
  using Vectors = Group<ComputeOf<T>>;
  map_groups<T>(part,
                [](Vectors& x, const Vectors& y) HWY_ATTR { evaluate_group<Of>(Op{}, x, y); });
}

void evaluate_closely(std::string_view name, const Part& part) {
  const auto evaluate_it = [&]<class Op>(Op /*op*/) {
    with_form<Op>(part.types,
                  [&]<class T, class>() { evaluate<T, Formulas<ComputeOf<T>>, Op>(part); });
  };
  with_operation(name, UnaryFunctions{}, evaluate_it);
  if (name == WideLogaddexp::name) evaluate_it(WideLogaddexp{});
}

void evaluate_roughly(std::string_view name, const Part& part) {
  with_operation(name, UnaryFunctions{}, [&]<class Op>(Op /*op*/) {
    evaluate<float, Formulas<float, RoughCoefficients>, Op>(part);
  });
}

}  // namespace
}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::cpu {

HWY_EXPORT(evaluate_closely);
HWY_EXPORT(evaluate_roughly);

void evaluate_by_simd(std::string_view function, const Part& part) {
  HWY_DYNAMIC_DISPATCH(evaluate_closely)(function, part);
}

namespace {

template <class Op>
Variant<Op> simd(Op /*op*/) {
  return {stating(kOurUlps<Op>, {.name = "simd", .threaded = true}),
          InParts{[](const Part& part) { evaluate_by_simd(Op::name, part); }}};
}

template <class Op>
Variant<Op> fast(Op /*op*/) {
  return {{.name = "fast", .threaded = true, .ulps = kRoughUlps},
          [](std::span<const float> x, std::span<float> out, const Context& context) {
            InParts{[](const Part& part) {
              HWY_DYNAMIC_DISPATCH(evaluate_roughly)(Op::name, part);
            }}(x, out, context);
          }};
}

const auto registrations = for_each_function([](auto op) { return std::pair(simd(op), fast(op)); });
const auto logaddexp = simd(WideLogaddexp{});

}  // namespace
}  // namespace ulpgate::cpu
#endif
