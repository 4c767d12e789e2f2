#include "bench/exec/sampling.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <exception>

#include "bench/exec/statistics.h"
#include "core/text.h"

namespace ulpgate {
namespace {

constexpr std::uint64_t kFewestSamples = 3;
constexpr std::uint64_t kMostSamples = 1000;
// Some clocks move in steps of 10 ns.
constexpr double kShortestSample = 2e-6;
constexpr std::size_t kMostBatches = 16;

// Google Benchmark's own reporters would print times that the gate has yet to pass.
class SilentReporter final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

// What makes one sample.
struct Pace {
  std::size_t calls = 1;
  std::size_t batches = 1;
};

Pace pace_for(double call_seconds, std::size_t longest_batch) {
  const auto wanted = static_cast<std::size_t>(std::ceil(kShortestSample / call_seconds));
  const std::size_t calls = std::clamp<std::size_t>(wanted, 1, longest_batch);
  return {calls, std::clamp<std::size_t>((wanted + calls - 1) / calls, 1, kMostBatches)};
}

Elapsed take_sample(const Sampler& sampler, Pace pace) {
  Elapsed sample = sampler.batch(pace.calls);
  for (std::size_t batch = 1; batch < pace.batches; ++batch) {
    const Elapsed next = sampler.batch(pace.calls);
    sample.seconds += next.seconds;
    sample.extra_cores += next.extra_cores;
  }
  sample.seconds /= static_cast<double>(pace.calls * pace.batches);
  sample.extra_cores /= static_cast<double>(pace.batches);
  sample.watched = {};
  return sample;
}

}  // namespace

double wall_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Samples summarise(const std::vector<Elapsed>& taken) {
  Samples samples;
  std::vector<double> extra_cores;
  for (const Elapsed& sample : taken) {
    extra_cores.push_back(sample.extra_cores);
    if (!sample.remark.empty()) add_once(samples.remarks, std::string(sample.remark));
    if (sample.throttled)
      samples.throttled = samples.throttled.value_or(0) + (*sample.throttled ? 1 : 0);
    if (!sample.throttled.value_or(false)) samples.seconds.push_back(sample.seconds);
  }
  samples.extra_cores = median(extra_cores);
  if (!samples.seconds.empty()) return samples;
  // A card that is capped or locked that low has no other speed to report.
  for (const Elapsed& sample : taken) samples.seconds.push_back(sample.seconds);
  samples.remarks.emplace_back("every sample was throttled, so this is a throttled time");
  return samples;
}

Samples take_samples(const Sampler& sampler, Budget budget) {
  const double start = sampler.now();
  const auto spent = [&] { return (sampler.now() - start) / budget.seconds; };
  // The first call shows how many make a sample. It is one itself only if calls are dear.
  std::vector<Elapsed> samples{take_sample(sampler, {})};
  Pace pace;
  if (spent() < 0.125 || samples.front().seconds < kShortestSample) {
    const double seconds = std::min(samples.front().seconds, sampler.batch(1).seconds);
    pace = pace_for(seconds, sampler.longest_batch);
    samples.clear();
  }

  std::exception_ptr thrown;
  const auto is_done = [&] {
    if (budget.samples != 0) return samples.size() == budget.samples;
    // As near to the budget as whole samples come.
    const double with_half_another = spent() * (1 + 0.5 / static_cast<double>(samples.size()));
    return samples.size() == kMostSamples ||
           (samples.size() >= kFewestSamples && with_half_another >= 1);
  };
  const auto loop = [&](benchmark::State& state) {
    while (state.KeepRunning()) {
      try {
        if (thrown || is_done()) continue;
        state.SetIterationTime(samples.emplace_back(take_sample(sampler, pace)).seconds);
      } catch (...) {
        // Google Benchmark is not written to be unwound through.
        thrown = std::current_exception();
      }
    }
  };

  benchmark::RegisterBenchmark("case", loop)
      ->Iterations(static_cast<benchmark::IterationCount>(std::max(budget.samples, kMostSamples)))
      ->UseManualTime();
  SilentReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::ClearRegisteredBenchmarks();
  if (thrown) std::rethrow_exception(thrown);
  return summarise(samples);
}

}  // namespace ulpgate
