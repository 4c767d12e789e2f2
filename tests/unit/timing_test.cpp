// The timing loop and the ranking, on made-up clocks.
#include <gtest/gtest.h>

#include <deque>

#include "bench/exec/sampling.h"
#include "bench/exec/statistics.h"
#include "bench/output/ranking.h"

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

// Variants named a, b, c and so on, in the order that they are first added.
class Rivals {
 public:
  // A null time is a crash, and "wrong" a mismatch.
  void add(const std::vector<const char*>& times, bool conforms = true) {
    const std::string& name = names_.emplace_back(1, static_cast<char>('a' + names_.size()));
    kernels_.push_back({.op = "neg", .types = {}, .options = {.name = name}, .call = {}});
    add_to_the_last(times, 100, conforms);
  }

  void add_to_the_last(const std::vector<const char*>& times, std::size_t n, bool conforms = true) {
    CaseResult& result = results_.emplace_back();
    result.subject = &cases_.emplace_back(Case{{.op = "neg", .n = n}, &kernels_.back()});
    for (const char* time : times) {
      Cells cells{{"status", time == nullptr ? "error" : "mismatch"}};
      if (time != nullptr && time != std::string("wrong")) {
        cells = {{"status", "pass"}, {"time_ns", time}, {"noise", "0.02"}};
      }
      result.rounds.push_back(&rows_.emplace_back(Row{0, 1, Outcome::from_cells(cells), conforms}));
    }
  }

  [[nodiscard]] Ranking ranking() const {
    const Devices devices{{{DeviceId{}, DeviceInfo{}}}};
    return Rankings(results_, devices).of(cases_.front());
  }

 private:
  std::deque<std::string> names_;
  std::deque<Kernel> kernels_;
  std::deque<Case> cases_;
  std::deque<Row> rows_;
  std::vector<CaseResult> results_;
};

TEST(Ranking, TiesWhatOverlapsWithTheFastest) {
  Rivals rivals;
  rivals.add({"105", "106", "107"});
  rivals.add({"100", "101", "104"});
  rivals.add({"103", "108", "109"});
  EXPECT_EQ(rivals.ranking().best_ns, 101);
  EXPECT_EQ(rivals.ranking().winners, (Names{"b", "c"}));
}

TEST(Ranking, SeesPastOneBadRoundAmongMany) {
  Rivals rivals;
  rivals.add({"100", "101", "102", "103", "104", "105", "300"});
  rivals.add({"150", "151", "152", "153", "154", "155", "156"});
  EXPECT_EQ(rivals.ranking().winners, Names{"a"});
}

TEST(Ranking, GoesByTheNoiseWithinASingleRound) {
  Rivals rivals;
  rivals.add({"100"});
  rivals.add({"103"});
  rivals.add({"110"});
  EXPECT_EQ(rivals.ranking().winners, (Names{"a", "b"}));
}

TEST(Ranking, NeverCrownsWhatDoesNotConformOrOnceFailed) {
  Rivals rivals;
  rivals.add({"1", "1", "1"}, false);
  rivals.add({"2", nullptr, "2"});
  rivals.add({"3", "3", "3"});
  rivals.add_to_the_last({"wrong"}, 200);
  EXPECT_FALSE(rivals.ranking().best_ns);
  rivals.add({"50", "51", "52"});
  EXPECT_EQ(rivals.ranking().winners, Names{"d"});
  EXPECT_EQ(rivals.ranking().barred, (Names{"a", "b", "c"}));
}

}  // namespace
}  // namespace ulpgate
