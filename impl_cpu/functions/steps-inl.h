// The loop of the functions. Included once per target, which the toggle allows.
#if defined(ULPGATE_STEPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGATE_STEPS_INL
#undef ULPGATE_STEPS_INL
#else
#define ULPGATE_STEPS_INL
#endif

#include <hwy/highway.h>

#include "impl_cpu/parts.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {

// Calls `step(x, to)` for each kLength elements, and for the tail on a copy that is padded with its
// last element. Unlike map_steps, it has one copy of the step, which here is hundreds of
// instructions.
template <class T, std::size_t kLength, class Step>
HWY_INLINE void map_long_steps(const Part& part, Step step) {
  const auto run = [step](const T* x, T* to, std::size_t count) HWY_ATTR __attribute__((noinline)) {
    for (std::size_t i = 0; i != count; i += kLength) step(x + i, to + i);
  };
  const auto* x = static_cast<const T*>(part.x);
  auto* out = static_cast<T*>(part.out);
  const std::size_t left = part.n % kLength;
  const std::size_t whole = part.n - left;
  run(x, out, whole);
  if (left == 0) return;
  std::array<T, kLength> last;
  last.fill(x[part.n - 1]);
  std::copy_n(x + whole, left, last.data());
  run(last.data(), last.data(), kLength);
  std::copy_n(last.data(), left, out + whole);
}

}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
