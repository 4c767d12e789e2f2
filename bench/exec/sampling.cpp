#include "bench/exec/sampling.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <exception>

namespace ulpgate {
namespace {

constexpr double kFewestSamples = 3;
constexpr double kMostSamples = 1000;
// Reading the clock costs about a thousandth of this.
constexpr double kShortestSample = 30e-6;

// Google Benchmark's own reporters would print times that the gate has yet to pass.
class SilentReporter final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

struct Batch {
  std::uint64_t calls;
  double seconds;
};

// Finds how many calls make a sample, which also warms the caches and wakes the threads.
Batch calibrate(const TimedCalls& calls, double first_call, Budget budget) {
  if (first_call * kFewestSamples >= std::max(budget.seconds, 1e-2)) return {1, first_call};
  constexpr std::uint64_t kLargestBatch = std::uint64_t{1} << 30;
  const double wanted = std::max(kShortestSample, budget.seconds / kMostSamples);
  for (std::uint64_t count = 1;; count *= 2) {
    double seconds = calls(count);
    // An interruption makes a batch look long enough, but seldom twice running.
    if (seconds >= wanted) seconds = std::min(seconds, calls(count));
    if (seconds >= wanted || count == kLargestBatch) return {count, seconds};
  }
}

}  // namespace

std::vector<double> take_samples(const TimedCalls& calls, double first_call, Budget budget,
                                 const std::function<void()>& before_last) {
  const Batch batch = calibrate(calls, first_call, budget);
  const auto affordable = static_cast<std::uint64_t>(
      std::clamp(std::ceil(budget.seconds / batch.seconds), kFewestSamples, kMostSamples));
  const std::uint64_t count = budget.samples != 0 ? budget.samples : affordable;

  std::vector<double> samples;
  samples.reserve(count);
  std::exception_ptr thrown;
  const auto take_sample = [&] {
    const bool last = samples.size() + 1 == count;
    if (last) before_last();
    const std::uint64_t repeats = last ? 1 : batch.calls;
    return samples.emplace_back(calls(repeats) / static_cast<double>(repeats));
  };
  const auto loop = [&](benchmark::State& state) {
    while (state.KeepRunning()) {
      try {
        state.SetIterationTime(thrown ? 0 : take_sample());
      } catch (...) {
        // Google Benchmark is not written to be unwound through.
        thrown = std::current_exception();
      }
    }
  };

  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): its registry owns the benchmark.
  benchmark::RegisterBenchmark("case", loop)
      ->Iterations(static_cast<benchmark::IterationCount>(count))
      ->UseManualTime();
  SilentReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::ClearRegisteredBenchmarks();
  if (thrown) std::rethrow_exception(thrown);
  return samples;
}

}  // namespace ulpgate
