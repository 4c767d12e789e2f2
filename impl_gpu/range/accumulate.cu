// A running sum. Each thread starts from a multiplied value, and adds its way through 32 elements.
#include "impl_gpu/conversions.cuh"
#include "impl_gpu/elementwise.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

constexpr std::size_t kRun = 32;

// Neighbouring threads store neighbouring packs, so a thread's sum leaps from each pack to its
// next.
template <class T>
struct RunningSum {
  using Compute = ComputeOf<T>;
  static constexpr std::size_t kLanes = kVectorBytes / sizeof(T);
  static constexpr std::size_t kStride = kLanes * kBlockThreads;

  T* out;
  std::size_t n;
  Compute start;
  Compute step;

  __device__ void operator()(Thread thread) const {
    const std::size_t first = thread.block * kRun * kBlockThreads + thread.index * kLanes;
    const Compute leap = static_cast<Compute>(kStride - kLanes + 1) * step;
    Compute sum = start + static_cast<Compute>(first) * step;
#pragma unroll
    for (std::size_t k = 0; k < kRun / kLanes; ++k) {
      Pack<T> made;
#pragma unroll
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        made.lanes[lane] = round_to<T>(sum);
        sum += lane + 1 < kLanes ? step : leap;
      }
      store_within(out, n, first + k * kStride, made);
    }
  }
};

template <class T>
void accumulate(std::span<T> out, Progression progression, const Context& context) {
  if (out.empty()) return;
  launch({groups_of(kRun * kBlockThreads, out.size()), kBlockThreads},
         RunningSum<T>{out.data(), out.size(), static_cast<ComputeOf<T>>(progression.start),
                       static_cast<ComputeOf<T>>(progression.step)},
         stream_of(context));
}

const Variant<Range> registration{
    on_gpu(
        {.name = "accumulate",
         .caveat = "Its rounding errors add up, so it drifts unless every partial sum is exact."}),
    [](auto... args) { accumulate(args...); }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
