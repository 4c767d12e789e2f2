// layer_norm and rms_norm. The variants differ in how they find a row's Spread.
#include "impl_gpu/rows/passes.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

template <class Float>
struct Spread {
  Float centre;
  // The mean square of the distances from the centre.
  Float variance;
};

struct TwoPass {
  static constexpr int kReductions = 2;

  template <class Row, class Float = typename Row::Float>
  __device__ static Spread<Float> measure(Row& row) {
    const Float mean = row.sum([](Float x) { return x; }) / row.length();
    return {mean, row.sum([=](Float x) { return (x - mean) * (x - mean); }) / row.length()};
  }
};

// Welford's update for an element, and Chan's for a merge.
template <class Float>
struct Deviations {
  Float count = 0;
  Float mean = 0;
  Float squares = 0;

  // Given the count, the compiler can do the division.
  __device__ void add(Float x, unsigned before) {
    const Float gap = x - mean;
    count = static_cast<Float>(before + 1);
    const Float step = gap * (1 / count);
    mean += step;
    // Not the textbook's x - mean, which is 0 if the mean has rounded to x.
    squares += gap * (gap - step);
  }
  __device__ void merge(Deviations other) {
    if (other.count == 0) return;
    const Float gap = other.mean - mean;
    const Float step = gap * (other.count / (count + other.count));
    *this = {count + other.count, mean + step, squares + other.squares + gap * (step * count)};
  }
};

struct Welford {
  static constexpr int kReductions = 1;

  template <class Row, class Float = typename Row::Float>
  __device__ static Spread<Float> measure(Row& row) {
    const auto all =
        row.reduce_shares(Deviations<Float>{}, [](auto& own, const auto& for_each_element) {
          for_each_element([&](Float x, unsigned i) { own.add(x, i); });
        });
    return {all.mean, all.squares / row.length()};
  }
};

template <class Float>
struct PowerSums {
  Float sum = 0;
  Float squares = 0;

  __device__ void merge(PowerSums other) { *this = {sum + other.sum, squares + other.squares}; }
};

struct OnePass {
  static constexpr int kReductions = 1;

  template <class Row, class Float = typename Row::Float>
  __device__ static Spread<Float> measure(Row& row) {
    const auto all = row.reduce(PowerSums<Float>{}, [](auto& so_far, Float x) {
      so_far.merge({x, x * x});
    });
    const Float mean = all.sum / row.length();
    return {mean, all.squares / row.length() - mean * mean};
  }
};

struct Squares {
  static constexpr int kReductions = 1;

  template <class Row, class Float = typename Row::Float>
  __device__ static Spread<Float> measure(Row& row) {
    return {0, row.sum([](Float x) { return x * x; }) / row.length()};
  }
};

template <class T>
struct NarrowSquares {
  static constexpr int kReductions = 1;

  __device__ static Spread<float> measure(auto& row) {
    return {0, row.sum([](float x) { return to_compute(round_to<T>(x * x)); }) / row.length()};
  }
};

template <class Way, class Float>
struct Normalise {
  static constexpr int kReductions = Way::kReductions;
  Float eps;

  __device__ void operator()(auto& row) const {
    const Spread<Float> spread = Way::measure(row);
    if (!row.writes()) return;
    const Float scale = 1 / portable::sqrt(spread.variance + eps);
    row.write_each([=](Float x) { return (x - spread.centre) * scale; });
  }
};

template <class Way, class T>
void normalise(std::span<const T> x, std::span<T> out, Rows rows, double eps,
               const Context& context) {
  using Float = ComputeOf<T>;
  run_on_rows(Normalise<Way, Float>{static_cast<Float>(eps)}, x, out, rows, context);
}

template <class Op, class Way>
Variant<Op> norm_by(Options options) {
  return {on_rows<Way>(options), [](auto... args) { normalise<Way>(args...); }};
}

template <class T>
Variant<RmsNorm> by_narrow_squares() {
  return {on_rows<NarrowSquares<T>>({.name = "narrow_squares", .caveat = kNarrowSquaresCaveat}),
          normalise<NarrowSquares<T>, T>};
}

const std::tuple norms{norm_by<LayerNorm, TwoPass>({.name = "two_pass"}),
                       norm_by<LayerNorm, Welford>({.name = "welford"}),
                       norm_by<LayerNorm, OnePass>({.name = "one_pass", .caveat = kOnePassCaveat}),
                       norm_by<RmsNorm, Squares>({.name = "simd"}),
                       by_narrow_squares<f16>(),
                       by_narrow_squares<bf16>()};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
