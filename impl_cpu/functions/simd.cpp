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

// A formula is one long chain, and a core looks too little ahead to overlap several by itself.
constexpr std::size_t kChains = 4;

HWY_INLINE bool has_a_top_bit(auto words) {
  const hn::RebindToSigned<hn::DFromV<decltype(words)>> ints;
  return !hn::AllFalse(ints, hn::Lt(hn::BitCast(ints, words), hn::Zero(ints)));
}

template <class Of, class Op>
struct AnyGroup {
  HWY_INLINE void operator()(auto& x, [[maybe_unused]] const auto& y) const {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < x.size(); ++i) {
      if constexpr (std::is_same_v<Op, WideLogaddexp>) {
        x[i] = Of::of(Op{}, x[i], y[i]);
      } else {
        x[i] = Of::of(Op{}, x[i]);
      }
    }
  }
};

template <class Of, class Op>
struct UsualGroup {
  HWY_INLINE bool operator()(auto& x) const {
    auto unusual = Of::unusual(Op{}, x[0]);
#pragma GCC unroll 8
    for (std::size_t i = 1; i < x.size(); ++i) unusual = unusual | Of::unusual(Op{}, x[i]);
    if (has_a_top_bit(unusual)) return false;
#pragma GCC unroll 8
    for (auto& each : x) each = Of::of_usual(Op{}, each);
    return true;
  }
};

template <class T, class Of, class Op>
void evaluate(const Part& part) {
  if constexpr (std::is_same_v<Op, Exp> || std::is_same_v<Op, Log>) {
    map_groups<T, kChains>(part, AnyGroup<Of, Op>{}, UsualGroup<Of, Op>{});
  } else {
    map_groups<T, kChains>(part, AnyGroup<Of, Op>{});
  }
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
