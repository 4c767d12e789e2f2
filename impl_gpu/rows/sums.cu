// Sums in pairs, with and without what their additions lose.
#include "impl_gpu/rows/passes.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

struct BlockedSum {
  static constexpr int kReductions = 1;

  __device__ void operator()(auto& row) const {
    row.write_one(row.sum([](auto x) { return x; }));
  }
};

struct CompensatedSum {
  static constexpr int kReductions = 1;

  template <class Row>
  __device__ void operator()(Row& row) const {
    const auto add = [](auto& total, auto x) { total.add(x); };
    row.write_one(row.reduce(Compensated<typename Row::Float>{}, add).value());
  }
};

template <class Algorithm>
Variant<Sum> sum_by(Options options) {
  return {on_rows<Algorithm>(options), [](auto... args) { run_on_rows(Algorithm{}, args...); }};
}

const std::tuple sums{sum_by<BlockedSum>({.name = "blocked"}),
                      sum_by<CompensatedSum>({.name = "compensated", .ulps = 1})};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
