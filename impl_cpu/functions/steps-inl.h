// The loop of the functions. Included once per target, which the toggle allows.
#if defined(ULPGATE_STEPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGATE_STEPS_INL
#undef ULPGATE_STEPS_INL
#else
#define ULPGATE_STEPS_INL
#endif

#include <hwy/highway.h>

#include "impl_cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {

// A formula is one long chain, and a core looks too little ahead to overlap several by itself.
inline constexpr std::size_t kChains = 4;

template <class Float>
using Group = std::array<hn::Vec<hn::ScalableTag<Float>>, kChains>;

template <class T>
HWY_INLINE auto load_group(const T* from) {
  const hn::ScalableTag<ComputeOf<T>> tag;
  Group<ComputeOf<T>> group;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < kChains; ++i) {
#if HWY_TARGET == HWY_SCALAR
    group[i] = hn::Set(tag, widen(from[i]));
#else
    group[i] = load(tag, from + i * hn::Lanes(tag));
#endif
  }
  return group;
}

template <class T>
HWY_INLINE void store_group(const Group<ComputeOf<T>>& group, T* to) {
#pragma GCC unroll 4
  for (std::size_t i = 0; i < kChains; ++i) {
#if HWY_TARGET == HWY_SCALAR
    to[i] = narrow<T>(hn::GetLane(group[i]));
#else
    const hn::ScalableTag<ComputeOf<T>> tag;
    store(tag, group[i], to + i * hn::Lanes(tag));
#endif
  }
}

// `evaluate(x, y)` replaces a group of x by its results; without a y, that is x again. The tail is
// a copy that is padded with its last element. Unlike map_steps, this has one copy of the step,
// which here is hundreds of instructions.
template <class T, class Evaluate>
HWY_INLINE void map_groups(const Part& part, Evaluate evaluate) {
  constexpr std::size_t kLength = kChains * hn::MaxLanes(hn::ScalableTag<ComputeOf<T>>());
  const auto run = [evaluate](const T* x, const T* y, T* to, std::size_t count) HWY_ATTR
      __attribute__((noinline)) {
    for (std::size_t i = 0; i != count; i += kLength) {
      auto group = load_group(x + i);
      evaluate(group, load_group(y + i));
      store_group(group, to + i);
    }
  };
  const auto* x = static_cast<const T*>(part.x);
  const auto* y = part.y == nullptr ? x : static_cast<const T*>(part.y);
  auto* out = static_cast<T*>(part.out);
  const std::size_t left = part.n % kLength;
  const std::size_t whole = part.n - left;
  run(x, y, out, whole);
  if (left == 0) return;
  const auto tail_of = [&](const T* all) {
    std::array<T, kLength> tail;
    tail.fill(all[part.n - 1]);
    std::copy_n(all + whole, left, tail.data());
    return tail;
  };
  auto last = tail_of(x);
  run(last.data(), tail_of(y).data(), last.data(), kLength);
  std::copy_n(last.data(), left, out + whole);
}

}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
