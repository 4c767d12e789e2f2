// `layer_norm` and `rms_norm`. The variants differ in how they find a row's centre and spread.
#include "impl_common/converts.h"
#include "impl_cpu/rows/loops.h"
#include "impl_cpu/rows/segments.h"

namespace ulpgate::cpu {
namespace {

struct Spread {
  double centre;
  // The mean square of the distances from it.
  double square;
};

template <class T>
double mean_of(const Row<T>& row, const auto& add) {
  return row.reduce([&](Chunk part) { return add(part.of(row.x)); }).value() /
         static_cast<double>(row.x.size());
}

constexpr auto kTwoPass = []<class T>(const RowLoops<T>& loops, const Row<T>& row) -> Spread {
  const auto mean = static_cast<ComputeOf<T>>(mean_of(row, loops.add));
  return {mean, mean_of(row, [&](auto x) { return loops.add_squares(x, mean); })};
};

// Each step of a running mean, or of a running sum, rounds. So these take shorter segments.
constexpr std::size_t kShortSegment = 1024;

constexpr auto kWelford = []<class T>(const RowLoops<T>& loops, const Row<T>& row) -> Spread {
  const Moments moments =
      row.reduce([&](Chunk part) { return loops.welford(part.of(row.x)); }, kShortSegment);
  return {moments.mean, moments.squares / moments.count};
};

constexpr auto kOnePass = []<class T>(const RowLoops<T>& loops, const Row<T>& row) -> Spread {
  const RawMoments moments =
      row.reduce([&](Chunk part) { return loops.raw_moments(part.of(row.x)); }, kShortSegment);
  const auto count = static_cast<double>(row.x.size());
  const auto mean = static_cast<ComputeOf<T>>(moments.sum.value() / count);
  return {mean, static_cast<ComputeOf<T>>(moments.squares.value() / count) - mean * mean};
};

constexpr auto kSquares = []<class T>(const RowLoops<T>& loops, const Row<T>& row) -> Spread {
  return {0, mean_of(row, [&](auto x) { return loops.add_squares(x, 0); })};
};

constexpr auto kNarrowSquares = []<Float16 T>(const RowLoops<T>& loops,
                                              const Row<T>& row) -> Spread {
  return {0, mean_of(row, loops.add_narrow_squares)};
};

template <class Measure>
struct Normalise {
  Measure measure;

  template <class T>
  requires std::is_invocable_v<Measure, RowLoops<T>, Row<T>>
  void operator()(std::span<const T> x, std::span<T> out, Rows rows, double eps,
                  const Context& context) const {
    const RowLoops<T>& loops = row_loops<T>();
    for_each_row(x, out, rows, context, [&](const Row<T>& row) {
      const Spread spread = measure(loops, row);
      const auto scale = static_cast<ComputeOf<T>>(1 / std::sqrt(spread.square + eps));
      row.map([&](std::span<const T> from, std::span<T> to) {
        loops.write_scaled(from, to.data(), static_cast<ComputeOf<T>>(spread.centre), 0, scale);
      });
    });
  }
};

template <class Op, class Measure>
Variant<Op> norm(Options options, Measure measure) {
  return {of_segments(options), Normalise<Measure>{measure}};
}

const std::tuple norms{
    norm<LayerNorm>({.name = "two_pass"}, kTwoPass), norm<LayerNorm>({.name = "welford"}, kWelford),
    norm<LayerNorm>({.name = "one_pass", .caveat = kOnePassCaveat}, kOnePass),
    norm<RmsNorm>({.name = "simd"}, kSquares),
    norm<RmsNorm>({.name = "narrow_squares", .caveat = kNarrowSquaresCaveat}, kNarrowSquares)};

}  // namespace
}  // namespace ulpgate::cpu
