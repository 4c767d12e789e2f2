// The exact sum. It is here since it works on bits, and so is compiled once.
#include "impl_common/exact_total.h"
#include "impl_gpu/rows/long_runs.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

const Variant<Sum> exact_sum =
    SumOfRuns<ExactTotal, 64>::variant(in_both_modes({.name = "exact", .ulps = 0.5}));

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
