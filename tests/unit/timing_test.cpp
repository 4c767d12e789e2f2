// The timing loop, on made-up clocks.
#include <gtest/gtest.h>

#include "bench/exec/sampling.h"
#include "bench/exec/statistics.h"

namespace ulpgate {
namespace {

struct Sampled {
  // The calls of each batch that was run.
  std::vector<std::size_t> batches;
  std::size_t samples;
};

// `around` is the seconds of preparing and judging a call.
Sampled sampled(double call_seconds, double around, Budget budget, std::size_t longest_batch = 1) {
  std::vector<std::size_t> batches;
  double now = 0;
  const auto batch = [&](std::size_t calls) {
    batches.push_back(calls);
    now += (call_seconds + around) * static_cast<double>(calls);
    return Elapsed{call_seconds * static_cast<double>(calls)};
  };
  const Samples taken = take_samples({batch, longest_batch, [&] { return now; }}, budget);
  for (const double sample : taken.seconds) EXPECT_DOUBLE_EQ(sample, call_seconds);
  return {batches, taken.seconds.size()};
}

TEST(Sampling, GathersTwoMicrosecondsFromBatchesThatFitTheCache) {
  using Sizes = std::vector<std::size_t>;
  EXPECT_EQ(sampled(0.3e-6, 0, {.samples = 2}, 100).batches, (Sizes{1, 1, 7, 7}));
  EXPECT_EQ(sampled(0.3e-6, 0, {.samples = 1}, 3).batches, (Sizes{1, 1, 3, 3, 3}));
  EXPECT_EQ(sampled(3e-6, 0, {.samples = 2}, 100).batches, (Sizes{1, 1, 1, 1}));
}

TEST(Sampling, CountsThePreparingAndJudgingTowardTheBudget) {
  EXPECT_EQ(sampled(1e-5, 1e-3, {.seconds = 0.1}).samples, 97);
  EXPECT_EQ(sampled(1e-5, 0, {.seconds = 0.1}).samples, 1000);
}

TEST(Sampling, WastesNoCallOfASlowKernel) {
  const Sampled slow = sampled(2, 0, {.seconds = 0.1});
  EXPECT_EQ(slow.batches.size(), 3);
  EXPECT_EQ(slow.samples, 3);
}

TEST(Sampling, TakesAsManySamplesAsAskedFor) {
  for (const double seconds : {1e-3, 2.0})
    EXPECT_EQ(sampled(seconds, 0, {.samples = 7}).samples, 7);
}

TEST(Statistics, InterpolatesQuantiles) {
  EXPECT_EQ(median({3, 1, 2}), 2);
  EXPECT_EQ(median({4, 1, 2, 3}), 2.5);
  EXPECT_EQ(quantile({5, 1, 2, 4, 3}, 0.75), 4);
  EXPECT_EQ(median({7}), 7);
}

}  // namespace
}  // namespace ulpgate
