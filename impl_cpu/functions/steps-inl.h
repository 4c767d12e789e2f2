// The loop of the functions. Included once per target, which the toggle allows.
#if defined(ULPGATE_STEPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGATE_STEPS_INL
#undef ULPGATE_STEPS_INL
#else
#define ULPGATE_STEPS_INL
#endif

#include <hwy/highway.h>

#include "impl_cpu/vectors-inl.h"

// For a formula. With the sanitizers' checks, a loop that holds several takes many minutes to
// compile.
#undef ULPGATE_ON_LANES
#if HWY_IS_ASAN
#define ULPGATE_ON_LANES HWY_NOINLINE
#else
#define ULPGATE_ON_LANES HWY_INLINE
#endif

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {

template <std::size_t kChains, class T>
HWY_INLINE auto load_group(const T* from) {
  const hn::ScalableTag<ComputeOf<T>> tag;
  std::array<hn::Vec<decltype(tag)>, kChains> group;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < group.size(); ++i) {
#if HWY_TARGET == HWY_SCALAR
    group[i] = hn::Set(tag, widen(from[i]));
#else
    group[i] = load(tag, from + i * hn::Lanes(tag));
#endif
  }
  return group;
}

template <class T>
HWY_INLINE void store_group(const auto& group, T* to) {
#pragma GCC unroll 8
  for (std::size_t i = 0; i < group.size(); ++i) {
#if HWY_TARGET == HWY_SCALAR
    to[i] = narrow<T>(hn::GetLane(group[i]));
#else
    const hn::ScalableTag<ComputeOf<T>> tag;
    store(tag, group[i], to + i * hn::Lanes(tag));
#endif
  }
}

// Goes on until `evaluate` declines a group, and returns how many elements it has done. It is a
// function of its own, so that each loop has the registers to itself.
template <std::size_t kChains, class T, class Evaluate>
HWY_NOINLINE std::size_t run_groups(Evaluate evaluate, const T* x, const T* y, T* to,
                                    std::size_t count) {
  for (std::size_t i = 0; i != count; i += kChains * hn::Lanes(hn::ScalableTag<ComputeOf<T>>())) {
    auto group = load_group<kChains>(x + i);
    if constexpr (requires { evaluate(group, group); }) {
      evaluate(group, load_group<kChains>(y + i));
    } else if (HWY_UNLIKELY(!evaluate(group))) {
      return i;
    }
    store_group(group, to + i);
  }
  return count;
}

// `evaluate(x, y)` replaces kChains vectors of x by their results; without a y, that is x again.
// `shortcut(x)`, if there is one, does the same for a usual group and declines any other. The tail
// is a padded copy. Unlike map_steps, this has one copy of the step, which is hundreds of
// instructions.
template <class T, std::size_t kChains>
HWY_INLINE void map_groups(const Part& part, auto evaluate, auto... shortcut) {
  constexpr std::size_t kLength = kChains * hn::MaxLanes(hn::ScalableTag<ComputeOf<T>>());
  // One unusual value foretells more, and to ask of each group would cost mispredictions.
  constexpr std::size_t kLongWay = 16 * kLength;
  const auto* x = static_cast<const T*>(part.x);
  const auto* y = part.y == nullptr ? x : static_cast<const T*>(part.y);
  auto* out = static_cast<T*>(part.out);
  const std::size_t left = part.n % kLength;
  const std::size_t whole = part.n - left;
  for (std::size_t i = 0; i < whole;) {
    ((i += run_groups<kChains>(shortcut, x + i, y + i, out + i, whole - i)), ...);
    const std::size_t count = sizeof...(shortcut) == 0 ? whole : std::min(kLongWay, whole - i);
    i += run_groups<kChains>(evaluate, x + i, y + i, out + i, count);
  }
  if (left == 0) return;
  const auto tail_of = [&](const T* all) {
    std::array<T, kLength> tail;
    tail.fill(all[part.n - 1]);
    std::copy_n(all + whole, left, tail.data());
    return tail;
  };
  auto last = tail_of(x);
  run_groups<kChains>(evaluate, last.data(), tail_of(y).data(), last.data(), kLength);
  std::copy_n(last.data(), left, out + whole);
}

}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
