// The ways through a segment. Included once per target, which the toggle allows.
#if defined(ULPGATE_WALKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGATE_WALKS_INL
#undef ULPGATE_WALKS_INL
#else
#define ULPGATE_WALKS_INL
#endif

#include <hwy/highway.h>

#include "impl_cpu/functions/lanes-inl.h"
#include "impl_cpu/rows/loops.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {

template <class T>
struct Walks {
  using Float = ComputeOf<T>;
  using Tag = hn::ScalableTag<Float>;
  using V = hn::Vec<Tag>;
  static constexpr std::size_t kLanes = hn::MaxLanes(Tag());
  static constexpr std::size_t kChains = 4;
  static constexpr std::size_t kStep = kChains * kLanes;
  using Group = std::array<V, kChains>;

  ULPGATE_ON_LANES static V load_at(const T* from) { return load_group<1>(from)[0]; }
  ULPGATE_ON_LANES static void store_at(V x, T* to) { store_group(std::array{x}, to); }

  // The vector that ends where `x` does. Lanes from before its start repeat its first element.
  ULPGATE_ON_LANES static V load_last(std::span<const T> x) {
    if (x.size() >= kLanes) return load_at(x.data() + x.size() - kLanes);
    std::array<T, kLanes> padded;
    for (std::size_t i = 0; i < kLanes; ++i) padded[i] = x[std::max(i + x.size(), kLanes) - kLanes];
    return load_at(padded.data());
  }
  ULPGATE_ON_LANES static void store_last(V last, std::span<T> out) {
    if (out.size() >= kLanes) return store_at(last, out.data() + out.size() - kLanes);
    std::array<T, kLanes> padded;
    store_at(last, padded.data());
    std::copy_n(padded.end() - out.size(), out.size(), out.data());
  }

  HWY_INLINE static Float across(V x) { return hn::GetLane(hn::SumOfLanes(Tag(), x)); }

  // Two-sum in each lane.
  struct Sums {
    V sum;
    V lost;

    HWY_INLINE void add(V term) {
      const V next = sum + term;
      const V taken = next - sum;
      lost = lost + ((sum - (next - taken)) + (term - taken));
      sum = next;
    }
    [[nodiscard]] HWY_INLINE Total total() const { return {across(sum), across(lost)}; }
  };

  // Adds up `term(x)`, and with `kept`, stores each. No lane adds more than 16 terms before its sum
  // is set aside, which holds the error to some 10 ulps however long the row is.
  HWY_INLINE static Total add_up(std::span<const T> x, auto term, auto... kept) {
    constexpr std::size_t kRun = 16 * kStep;
    Sums sums{hn::Zero(Tag()), hn::Zero(Tag())};
    std::size_t i = 0;
    for (const std::size_t whole = x.size() - x.size() % kStep; i != whole;) {
      Group run;
      run.fill(hn::Zero(Tag()));
      for (const std::size_t end = std::min(whole, i + kRun); i != end; i += kStep) {
        Group group = load_group<kChains>(x.data() + i);
#pragma GCC unroll 4
        for (std::size_t c = 0; c < kChains; ++c) run[c] = run[c] + (group[c] = term(group[c]));
        (store_group(group, kept + i), ...);
      }
      sums.add((run[0] + run[1]) + (run[2] + run[3]));
    }
    for (; i < x.size(); i += kLanes) {
      const std::size_t end = std::min(i + kLanes, x.size());
      const V terms = term(load_last(x.first(end)));
      (store_last(terms, {kept, end}), ...);
      sums.add(hn::IfThenZeroElse(hn::FirstN(Tag(), i + kLanes - end), terms));
    }
    return sums.total();
  }

  // The last vector may overlap the one before, so it is read before that is written.
  HWY_INLINE static void write(std::span<const T> x, T* out, auto of) {
    const V last = of(load_last(x));
    std::size_t i = 0;
    for (; i + kStep <= x.size(); i += kStep) {
      Group group = load_group<kChains>(x.data() + i);
#pragma GCC unroll 4
      for (V& each : group) each = of(each);
      store_group(group, out + i);
    }
    for (; i + kLanes < x.size(); i += kLanes) store_at(of(load_at(x.data() + i)), out + i);
    store_last(last, {out, x.size()});
  }
};

}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
