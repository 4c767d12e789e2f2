// A running sum. Each thread's 32 elements start from a multiplied value.
#include "impl_gpu/conversions.cuh"
#include "impl_gpu/elementwise.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

constexpr std::size_t kRun = 32;

template <class T>
struct RunningSum {
  ComputeOf<T> start;
  ComputeOf<T> step;

  [[nodiscard]] __device__ ComputeOf<T> first_of(std::size_t run) const {
    return start + static_cast<ComputeOf<T>>(run * kRun) * step;
  }
};

template <class T>
struct WholeRun : RunningSum<T> {
  __device__ Pack<T, kRun> operator()(std::size_t run) const {
    Pack<T, kRun> made;
    auto sum = this->first_of(run);
#pragma unroll
    for (std::size_t k = 0; k < kRun; ++k, sum += this->step) made.lanes[k] = round_to<T>(sum);
    return made;
  }
};

// The same sums, for a tail or an unaligned output.
template <class T>
struct OneOfARun : RunningSum<T> {
  __device__ T operator()(std::size_t i) const {
    auto sum = this->first_of(i / kRun);
    for (std::size_t k = 0; k < i % kRun; ++k) sum += this->step;
    return round_to<T>(sum);
  }
};

template <class T>
void accumulate(std::span<T> out, Progression progression, const Context& context) {
  const RunningSum<T> sum{static_cast<ComputeOf<T>>(progression.start),
                          static_cast<ComputeOf<T>>(progression.step)};
  tabulate_packs<kRun>(out, WholeRun<T>{sum}, OneOfARun<T>{sum}, stream_of(context));
}

const Variant<Range> registration{
    on_gpu(
        {.name = "accumulate",
         .caveat = "Its rounding errors add up, so it drifts unless every partial sum is exact."}),
    [](auto... args) { accumulate(args...); }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
