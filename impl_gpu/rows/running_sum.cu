// Running sums in the input's type.
#include "impl_gpu/conversions.cuh"
#include "impl_gpu/rows/long_runs.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

template <class T>
struct alignas(sizeof(ComputeOf<T>)) RunningTotal {
  T sum{};

  __device__ void add(T x) { sum = round_to<T>(to_compute(sum) + to_compute(x)); }
  __device__ void merge(RunningTotal other) { add(other.sum); }
  [[nodiscard]] __device__ T rounded() const { return sum; }
};

// With runs of 512, a row of 2^28 still has half a million threads.
const Variant<Sum> running_sum =
    SumOfRuns<RunningTotal, 512>::variant(on_gpu({.name = "running", .caveat = kRunningCaveat}));

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
