#include "bench/exec/sampling.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <exception>

#include "core/text.h"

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
Batch calibrate(const Sampler& sampler, double first_call, Budget budget) {
  const auto calls = [&](std::uint64_t count) { return sampler.call({count, true}).seconds; };
  // A GPU's first call also loads the code, so it says nothing of the later ones.
  if (sampler.cold) return {1, std::min(calls(1), calls(1))};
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

Samples without_throttled(const std::vector<Elapsed>& taken) {
  Samples samples;
  for (const Elapsed& sample : taken) {
    if (!sample.remark.empty()) add_once(samples.remarks, std::string(sample.remark));
    if (sample.throttled)
      samples.throttled = samples.throttled.value_or(0) + (*sample.throttled ? 1 : 0);
    if (!sample.throttled.value_or(false)) samples.seconds.push_back(sample.seconds);
  }
  if (!samples.seconds.empty()) return samples;
  // A card that is capped or locked that low has no other speed to report.
  for (const Elapsed& sample : taken) samples.seconds.push_back(sample.seconds);
  samples.remarks.emplace_back("every sample was throttled, so this is a throttled time");
  return samples;
}

}  // namespace

Samples take_samples(const Sampler& sampler, double first_call, Budget budget) {
  const Batch batch = calibrate(sampler, first_call, budget);
  const auto affordable = static_cast<std::uint64_t>(
      std::clamp(std::ceil(budget.seconds / batch.seconds), kFewestSamples, kMostSamples));
  const std::uint64_t count = budget.samples != 0 ? budget.samples : affordable;

  std::vector<Elapsed> samples;
  samples.reserve(count);
  std::exception_ptr thrown;
  const auto take_sample = [&] {
    const bool last = samples.size() + 1 == count;
    if (last) sampler.before_last();
    const std::uint64_t repeats = last ? 1 : batch.calls;
    return samples.emplace_back(sampler.call({repeats, true})).seconds /=
           static_cast<double>(repeats);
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

  benchmark::RegisterBenchmark("case", loop)
      ->Iterations(static_cast<benchmark::IterationCount>(count))
      ->UseManualTime();
  SilentReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::ClearRegisteredBenchmarks();
  if (thrown) std::rethrow_exception(thrown);
  return without_throttled(samples);
}

}  // namespace ulpgate
