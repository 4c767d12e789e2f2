// softmax, log_softmax and logsumexp. The variants differ in how they find a row's Weights.
#include "impl_gpu/rows/passes.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

// The greatest element, but finite, since subtracting an infinity from itself would give NaN. A
// masked slice then weighs 0, and a row with +inf weighs that.
template <class Float>
struct Peak {
  static constexpr Float kLargest = std::numeric_limits<Float>::max();
  Float greatest = -kLargest;

  __device__ void add(Float x) { greatest = portable::fmax(greatest, x); }
  __device__ void merge(Peak other) { add(other.greatest); }
  [[nodiscard]] __device__ Float value() const { return greatest > kLargest ? kLargest : greatest; }
};

// The sum of exp(x - shift).
template <class Float>
struct Weights {
  Float shift = Peak<Float>{}.greatest;
  Float sum = 0;

  __device__ void merge(Weights other) {
    const Weights high = other.shift > shift ? other : *this;
    const Weights low = other.shift > shift ? *this : other;
    *this = {high.shift, high.sum + low.sum * portable::exp(low.shift - high.shift)};
  }
};

struct ThreePass {
  static constexpr int kReductions = 2;

  template <class Row, class Float = typename Row::Float>
  __device__ static Weights<Float> weigh(Row& row) {
    const Float shift = row.reduce(Peak<Float>{}, [](auto& peak, Float x) { peak.add(x); }).value();
    return {shift, row.sum([=](Float x) { return portable::exp(x - shift); })};
  }
};

// Each thread shifts by its own greatest element, and the sums are scaled as they are merged.
struct Online {
  static constexpr int kReductions = 1;

  template <class Row, class Float = typename Row::Float>
  __device__ static Weights<Float> weigh(Row& row) {
    return row.reduce_shares(Weights<Float>{}, [](auto& weights, const auto& for_each_element) {
      Peak<Float> peak;
      for_each_element([&](Float x, unsigned /*i*/) { peak.add(x); });
      weights.shift = peak.value();
      for_each_element(
          [&](Float x, unsigned /*i*/) { weights.sum += portable::exp(x - weights.shift); });
    });
  }
};

struct Unshifted {
  static constexpr int kReductions = 1;

  template <class Row, class Float = typename Row::Float>
  __device__ static Weights<Float> weigh(Row& row) {
    return {0, row.sum([](Float x) { return portable::exp(x); })};
  }
};

enum class Wanted : std::uint8_t { softmax, log_softmax, logsumexp };

// One kernel serves the three operations, which keeps the build short.
template <class Way>
struct FromWeights {
  static constexpr int kReductions = Way::kReductions;
  Wanted wanted;

  template <class Row, class Float = typename Row::Float>
  __device__ void operator()(Row& row) const {
    const Weights<Float> weights = Way::weigh(row);
    const Float shift = weights.shift;
    if (!row.writes()) return;
    // Beside +inf, every element's share is NaN.
    const Float sum = portable::isinf(weights.sum) && wanted != Wanted::logsumexp
                          ? portable::numeric_limits<Float>::quiet_NaN()
                          : weights.sum;
    if (wanted == Wanted::softmax) {
      const Float scale = 1 / sum;
      return row.write_each([=](Float x) { return portable::exp(x - shift) * scale; });
    }
    const Float log_of_sum = portable::log(sum);
    if (wanted == Wanted::logsumexp) return row.write_one(shift + log_of_sum);
    row.write_each([=](Float x) { return (x - shift) - log_of_sum; });
  }
};

template <class Way>
auto softmaxes_by(Options options) {
  options = on_rows<Way>(options);
  const auto kernel = [](Wanted wanted) {
    return [wanted](auto... args) { run_on_rows(FromWeights<Way>{wanted}, args...); };
  };
  return std::tuple{Variant<Softmax>{options, kernel(Wanted::softmax)},
                    Variant<LogSoftmax>{options, kernel(Wanted::log_softmax)},
                    Variant<Logsumexp>{options, kernel(Wanted::logsumexp)}};
}

const std::tuple softmaxes{
    softmaxes_by<ThreePass>({.name = "three_pass"}), softmaxes_by<Online>({.name = "online"}),
    softmaxes_by<Unshifted>({.name = "unshifted", .caveat = kUnshiftedCaveat})};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
