// The tuned functions. Highway includes this file once per target, and then calls the best copy.
// The 16-bit types compute in f32.
#include "impl_cpu/parts.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl_cpu/functions/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "impl_cpu/functions/formulas-inl.h"
#include "impl_cpu/functions/steps-inl.h"
#include "impl_cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace {

// A formula is one long chain, and a core looks too little ahead to overlap several by itself.
constexpr std::size_t kChains = 4;

template <class Float>
using Vectors = std::array<hn::Vec<hn::ScalableTag<Float>>, kChains>;

template <class Float, class Op>
HWY_INLINE void evaluate_each(Op op, Vectors<Float>& x) {
  using Of = Formulas<Float>;
  if constexpr (std::is_same_v<Op, Exp> || std::is_same_v<Op, Log>) {
    auto are_usual = Of::is_usual(op, x[0]);
#pragma GCC unroll 4
    for (std::size_t i = 1; i < kChains; ++i)
      are_usual = hn::And(are_usual, Of::is_usual(op, x[i]));
    if (HWY_LIKELY(hn::AllTrue(hn::ScalableTag<Float>(), are_usual))) {
#pragma GCC unroll 4
      for (auto& each : x) each = Of::of_usual(op, each);
      return;
    }
  }
#pragma GCC unroll 4
  for (auto& each : x) each = Of::of(op, each);
}

template <class T, class Op>
HWY_INLINE void take_a_step(const T* x, T* to) {
  using Float = ComputeOf<T>;
  const hn::ScalableTag<Float> tag;
  Vectors<Float> vectors;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < kChains; ++i) {
#if HWY_TARGET == HWY_SCALAR
    vectors[i] = hn::Set(tag, widen(x[i]));
#else
    vectors[i] = load(tag, x + i * hn::Lanes(tag));
#endif
  }
  evaluate_each<Float>(Op{}, vectors);
#pragma GCC unroll 4
  for (std::size_t i = 0; i < kChains; ++i) {
#if HWY_TARGET == HWY_SCALAR
    to[i] = narrow<T>(hn::GetLane(vectors[i]));
#else
    store(tag, vectors[i], to + i * hn::Lanes(tag));
#endif
  }
}

template <class... Op>
void evaluate_one_of(std::string_view name, const Part& part) {
  const auto if_it_is = [&]<class Named>(Named /*op*/) {
    if (name != Named::name) return;
    with_form<Named>(part.types, [&]<class T, class>() {
      map_long_steps<T, kChains * hn::MaxLanes(hn::ScalableTag<ComputeOf<T>>())>(
          part, [](const T* x, T* to) HWY_ATTR { take_a_step<T, Named>(x, to); });
    });
  };
  (if_it_is(Op{}), ...);
}

void evaluate_any(std::string_view name, const Part& part) {
  evaluate_one_of<Exp, Log, Tanh, Sigmoid, Silu, Gelu, GeluTanh>(name, part);
}

}  // namespace
}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::cpu {

HWY_EXPORT(evaluate_any);

namespace {

template <class Op>
Variant<Op> simd() {
  return {{.name = "simd", .threaded = true}, InParts{[](const Part& part) {
            HWY_DYNAMIC_DISPATCH(evaluate_any)
            (Op::name, part);
          }}};
}

const std::tuple registrations{simd<Exp>(),  simd<Log>(),  simd<Tanh>(),    simd<Sigmoid>(),
                               simd<Silu>(), simd<Gelu>(), simd<GeluTanh>()};

}  // namespace
}  // namespace ulpgate::cpu
#endif
