// The timing loop and the ranking, on made-up clocks.
#include <gtest/gtest.h>

#include <deque>

#include "bench/exec/sampling.h"
#include "bench/exec/statistics.h"
#include "bench/output/ranking.h"

namespace ulpgate {
namespace {

// The batches that were run, with 0 for `before_last`.
std::vector<std::uint64_t> batches_for(double call_seconds, Budget budget, std::size_t& samples) {
  std::vector<std::uint64_t> batches;
  const auto call = [&](Pace pace) {
    return Elapsed{call_seconds * static_cast<double>(batches.emplace_back(pace.repeats))};
  };
  const Samples taken =
      take_samples({call, false, [&] { batches.push_back(0); }}, call_seconds, budget);
  for (const double sample : taken.seconds) EXPECT_DOUBLE_EQ(sample, call_seconds);
  samples = taken.seconds.size();
  return batches;
}

TEST(Sampling, BatchesShortCallsAndEndsOnALoneCall) {
  std::size_t samples = 0;
  const auto batches = batches_for(1e-7, {.seconds = 0.01}, samples);
  EXPECT_EQ(std::vector(batches.end() - 3, batches.end()), (std::vector<std::uint64_t>{512, 0, 1}));
  EXPECT_EQ(samples, 196);
}

TEST(Sampling, TakesThreeSamplesOfASlowCall) {
  std::size_t samples = 0;
  EXPECT_EQ(batches_for(2, {.seconds = 0.1}, samples), (std::vector<std::uint64_t>{1, 1, 0, 1}));
}

TEST(Sampling, TakesAsManySamplesAsAskedFor) {
  std::size_t samples = 0;
  batches_for(1e-3, {.samples = 7}, samples);
  EXPECT_EQ(samples, 7);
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
  EXPECT_EQ(rivals.ranking().barred, (Names{"a", "c"}));
}

}  // namespace
}  // namespace ulpgate
