// Highway includes this file once per target, and then calls the best copy.
#include "impl_cpu/rows/loops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl_cpu/rows/loops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "impl_cpu/rows/walks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace {

template <class T>
struct Loops : Walks<T> {
  using Walk = Walks<T>;
  using In = std::span<const T>;
  using typename Walk::Float;
  using typename Walk::Group;
  using typename Walk::Tag;
  using typename Walk::V;
  using Walk::kChains;
  using Walk::kLanes;
  using Walk::kStep;

  struct Weight {
    V shift;
    HWY_INLINE V operator()(V x) const { return Formulas<Float>::weight(x - shift); }
  };

  static Float greatest(In x) {
    Group best;
    best.fill(Walk::load_last(x));
    auto nans = hn::IsNaN(best[0]);
    std::size_t i = 0;
    for (; i + kStep <= x.size(); i += kStep) {
      const Group group = load_group<kChains>(x.data() + i);
#pragma GCC unroll 4
      for (std::size_t c = 0; c < kChains; ++c) {
        best[c] = hn::Max(best[c], group[c]);
        nans = hn::Or(nans, hn::IsNaN(group[c]));
      }
    }
    for (; i + kLanes < x.size(); i += kLanes) {
      const V next = Walk::load_at(x.data() + i);
      best[0] = hn::Max(best[0], next);
      nans = hn::Or(nans, hn::IsNaN(next));
    }
    if (!hn::AllFalse(Tag(), nans)) return std::numeric_limits<Float>::quiet_NaN();
    const V all = hn::Max(hn::Max(best[0], best[1]), hn::Max(best[2], best[3]));
    return hn::GetLane(hn::MaxOfLanes(Tag(), all));
  }

  static Total add(In x) {
    return Walk::add_up(x, [](V each) HWY_ATTR { return each; });
  }

  static Total add_compensated(In x) {
    std::array<typename Walk::Sums, kChains> chains;
    chains.fill({hn::Zero(Tag()), hn::Zero(Tag())});
    std::size_t i = 0;
    for (; i + kStep <= x.size(); i += kStep) {
      const Group group = load_group<kChains>(x.data() + i);
#pragma GCC unroll 4
      for (std::size_t c = 0; c < kChains; ++c) chains[c].add(group[c]);
    }
    Total total;
    if (i > 0) {
      for (std::size_t c = 1; c < kChains; ++c) {
        chains[0].add(chains[c].sum);
        chains[0].lost = chains[0].lost + chains[c].lost;
      }
      std::array<Float, kLanes> lanes;
      hn::StoreU(chains[0].sum, Tag(), lanes.data());
      for (const Float lane : lanes) total.add(lane);
      total.lost += Walk::across(chains[0].lost);
    }
    for (; i < x.size(); ++i) total.add(widen(x[i]));
    return total;
  }

  static Total add_weights(In x, Float shift) {
    return Walk::add_up(x, Weight{in_each_lane(shift)});
  }
  static Total keep_weights(In x, Float shift, T* kept) {
    return Walk::add_up(x, Weight{in_each_lane(shift)}, kept);
  }

  static Total add_squares(In x, Float shift) {
    return Walk::add_up(
        x, [by = in_each_lane(shift)](V each) HWY_ATTR { return (each - by) * (each - by); });
  }

  static Total add_narrow_squares(In x) {
    return Walk::add_up(x, [](V each) HWY_ATTR {
      std::array<T, kLanes> squares;
      Walk::store_at(each * each, squares.data());
      return Walk::load_at(squares.data());
    });
  }

  static RawMoments raw_moments(In x) {
    Group sums;
    sums.fill(hn::Zero(Tag()));
    Group squares = sums;
    std::size_t i = 0;
    for (; i + kStep <= x.size(); i += kStep) {
      const Group group = load_group<kChains>(x.data() + i);
#pragma GCC unroll 4
      for (std::size_t c = 0; c < kChains; ++c) {
        sums[c] = sums[c] + group[c];
        squares[c] = mul_add(group[c], group[c], squares[c]);
      }
    }
    RawMoments moments{{across_all(sums)}, {across_all(squares)}};
    if (i < x.size()) moments.merge({add(x.subspan(i)), add_squares(x.subspan(i), 0)});
    return moments;
  }

  // Each lane of each chain has a mean of its own, and so has the tail.
  static Moments welford(In x) {
    const std::size_t steps = x.size() / kStep;
    Moments moments;
    if (steps > 0) {
      Group means = load_group<kChains>(x.data());
      Group squares;
      squares.fill(hn::Zero(Tag()));
      for (std::size_t step = 1; step < steps; ++step) {
        const V share = in_each_lane(1 / static_cast<Float>(step + 1));
        const V rest = in_each_lane(Float{1}) - share;
        const Group group = load_group<kChains>(x.data() + step * kStep);
#pragma GCC unroll 4
        for (std::size_t c = 0; c < kChains; ++c) {
          const V gap = group[c] - means[c];
          means[c] = mul_add(gap, share, means[c]);
          // Not the textbook's x - mean, which is 0 if the mean has rounded to x.
          squares[c] = mul_add(gap, gap * rest, squares[c]);
        }
      }
      const Float mean = across_all(means) / kStep;
      for (std::size_t c = 0; c < kChains; ++c) {
        const V gap = means[c] - in_each_lane(mean);
        squares[c] = mul_add(gap * in_each_lane(static_cast<Float>(steps)), gap, squares[c]);
      }
      moments = {static_cast<double>(steps * kStep), mean, across_all(squares)};
    }
    const In tail = x.subspan(steps * kStep);
    if (tail.empty()) return moments;
    const auto count = static_cast<double>(tail.size());
    const auto mean = static_cast<Float>(add(tail).value() / count);
    moments.merge({count, mean, add_squares(tail, mean).value()});
    return moments;
  }

  static void write_scaled(In x, T* out, Float shift, Float offset, Float scale) {
    Walk::write(x, out,
                [first = in_each_lane(shift), second = in_each_lane(offset),
                 by = in_each_lane(scale)](V each)
                    HWY_ATTR { return (each - first - second) * by; });
  }

  static void write_weights(In x, T* out, Float shift, Float scale) {
    Walk::write(x, out,
                [weight = Weight{in_each_lane(shift)}, by = in_each_lane(scale)](V each)
                    HWY_ATTR { return weight(each) * by; });
  }

  static constexpr RowLoops<T> all() {
    RowLoops<T> loops{.greatest = greatest,
                      .add = add,
                      .add_compensated = add_compensated,
                      .add_weights = add_weights,
                      .add_squares = add_squares,
                      .raw_moments = raw_moments,
                      .welford = welford,
                      .write_scaled = write_scaled,
                      .write_weights = write_weights};
    if constexpr (sizeof(T) == 2) {
      loops.add_narrow_squares = add_narrow_squares;
    } else {
      loops.keep_weights = keep_weights;
    }
    return loops;
  }

 private:
  HWY_INLINE static Float across_all(const Group& group) {
    return Walk::across((group[0] + group[1]) + (group[2] + group[3]));
  }
};

const void* loops_of(Dtype dtype) {
  const void* found = nullptr;
  with_form<Sum>({dtype, dtype}, [&]<class T, class>() {
    static constexpr RowLoops<T> kLoops = Loops<T>::all();
    found = &kLoops;
  });
  return found;
}

}  // namespace
}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::cpu {

HWY_EXPORT(loops_of);

const void* row_loops_of(Dtype dtype) { return HWY_DYNAMIC_DISPATCH(loops_of)(dtype); }

}  // namespace ulpgate::cpu
#endif
