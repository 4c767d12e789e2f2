// `softmax`, `log_softmax` and `logsumexp`. The variants differ in how they find a row's weights.
#include "impl_common/rounding.h"
#include "impl_cpu/rows/loops.h"
#include "impl_cpu/rows/segments.h"

namespace ulpgate::cpu {
namespace {

// The total of exp(x - shift).
struct Weights {
  double shift = 0;
  double total = 0;

  // A part that is all -inf has the total 0. A NaN in either shift must stay.
  void merge(Weights other) {
    if (other.shift > shift || std::isnan(other.shift)) std::swap(*this, other);
    total += other.total * (other.shift == shift ? 1 : std::exp(other.shift - shift));
  }
};

template <class T>
Total add_weights(const RowLoops<T>& loops, const Row<T>& row, double shift, bool keeps) {
  return row.reduce([&, by = static_cast<ComputeOf<T>>(shift)](Chunk part) {
    return keeps ? loops.keep_weights(part.of(row.x), by, part.of(row.out).data())
                 : loops.add_weights(part.of(row.x), by);
  });
}

// With `keeps`, a way that can leaves each element's weight in the output.
struct ThreePass {
  static constexpr bool kCanKeep = true;

  template <class T>
  static Weights weigh(const RowLoops<T>& loops, const Row<T>& row, bool keeps) {
    const double greatest =
        row.reduce([&](Chunk part) { return Weights{loops.greatest(part.of(row.x))}; }).shift;
    return {greatest, add_weights(loops, row, greatest, keeps).value()};
  }
};

// A segment is weighed against its own maximum while it is still in the nearest cache.
struct Online {
  static constexpr bool kCanKeep = false;

  template <class T>
  static Weights weigh(const RowLoops<T>& loops, const Row<T>& row, bool /*keeps*/) {
    return row.reduce([&](Chunk part) -> Weights {
      const auto greatest = loops.greatest(part.of(row.x));
      if (greatest == -std::numeric_limits<ComputeOf<T>>::infinity()) return {greatest, 0};
      return {greatest, loops.add_weights(part.of(row.x), greatest).value()};
    });
  }
};

struct Unshifted {
  static constexpr bool kCanKeep = true;

  template <class T>
  static Weights weigh(const RowLoops<T>& loops, const Row<T>& row, bool keeps) {
    return {0, add_weights(loops, row, 0, keeps).value()};
  }
};

template <class Way, class T>
void solve(Softmax /*op*/, const RowLoops<T>& loops, const Row<T>& row) {
  // In 16 bits, a kept weight would be rounded twice.
  constexpr bool kKeeps = Way::kCanKeep && sizeof(T) > 2;
  const Weights weights = Way::weigh(loops, row, kKeeps);
  const auto scale = static_cast<ComputeOf<T>>(1 / weights.total);
  row.map([&](std::span<const T> x, std::span<T> out) {
    if (kKeeps) return loops.write_scaled(out, out.data(), 0, 0, scale);
    loops.write_weights(x, out.data(), static_cast<ComputeOf<T>>(weights.shift), scale);
  });
}

// The shift is subtracted first. Added to a large one, the logarithm would be lost.
template <class Way, class T>
void solve(LogSoftmax /*op*/, const RowLoops<T>& loops, const Row<T>& row) {
  const Weights weights = Way::weigh(loops, row, false);
  const auto logarithm = static_cast<ComputeOf<T>>(std::log(weights.total));
  row.map([&](std::span<const T> x, std::span<T> out) {
    loops.write_scaled(x, out.data(), static_cast<ComputeOf<T>>(weights.shift), logarithm, 1);
  });
}

template <class Way, class T>
void solve(Logsumexp /*op*/, const RowLoops<T>& loops, const Row<T>& row) {
  const auto [shift, total] = Way::weigh(loops, row, false);
  row.out[0] =
      narrow<T>(static_cast<ComputeOf<T>>(std::isinf(shift) ? shift : shift + std::log(total)));
}

template <class Way>
auto variants(Options options) {
  const auto one = [&]<class Op>(Op /*op*/) {
    return Variant<Op>{
        of_segments(options),
        []<class T>(std::span<const T> x, std::span<T> out, Rows rows, const Context& context) {
          for_each_row(x, out, rows, context, [&loops = row_loops<T>()](const Row<T>& row) {
            solve<Way>(Op{}, loops, row);
          });
        }};
  };
  return std::tuple{one(Softmax{}), one(LogSoftmax{}), one(Logsumexp{})};
}

const std::tuple softmaxes{variants<ThreePass>({.name = "three_pass"}),
                           variants<Online>({.name = "online"}),
                           variants<Unshifted>({.name = "unshifted", .caveat = kUnshiftedCaveat})};

}  // namespace
}  // namespace ulpgate::cpu
