// The ranking and the summary, on made-up times.
#include "bench/output/ranking.h"

#include <gtest/gtest.h>

#include <deque>

#include "bench/output/summary.h"
#include "core/text.h"

namespace ulpgate {
namespace {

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

  Options& options_of_the_last() { return kernels_.back().options; }

  [[nodiscard]] Ranking ranking() const { return Rankings(results_, devices_).of(cases_.front()); }

  // With one space between words.
  [[nodiscard]] std::string summary() const {
    Names words = split(summary_of(results_, Rankings(results_, devices_)), " ");
    std::erase(words, "");
    return join(words, " ");
  }

 private:
  Devices devices_{{{DeviceId{}, DeviceInfo{}}}};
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
  EXPECT_EQ(rivals.ranking().places,
            (decltype(Ranking::places){{101, "b"}, {106, "a"}, {108, "c"}}));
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
  EXPECT_TRUE(rivals.ranking().places.empty());
  rivals.add({"50", "51", "52"});
  EXPECT_EQ(rivals.ranking().winners, Names{"d"});
  EXPECT_EQ(rivals.ranking().barred, (Names{"a", "b", "c"}));
}

TEST(Summary, PlacesTheUsersVariantAmongThoseThatConformAndGivesItsWorstRatio) {
  Rivals rivals;
  rivals.add({"50", "50", "50"}, false);
  rivals.add({"100", "100", "100"});
  rivals.add_to_the_last({"10"}, 10);
  rivals.add({"400", "400", "400"});
  rivals.add({"150", "150", "150"});
  rivals.options_of_the_last().is_built_in = false;
  rivals.add_to_the_last({"70"}, 10);
  EXPECT_TRUE(rivals.summary().starts_with(
      "Your variants\n neg d: place 2 of 3, 1.50x the time of b; at worst 7.00x the best's\n"))
      << rivals.summary();
}

TEST(Summary, GivesTheUsersVariantItsLeadOrNoPlaceIfItCanBeWrong) {
  for (const bool conforms : {true, false}) {
    Rivals rivals;
    rivals.add({"100", "100", "100"});
    rivals.add({"50", "50", "50"}, conforms);
    rivals.options_of_the_last().is_built_in = false;
    const std::string line = fmt::format("neg b: {}, 0.50x the time of a\n",
                                         conforms ? "place 1 of 2" : "no place: it can be wrong");
    EXPECT_NE(rivals.summary().find(line), std::string::npos) << rivals.summary();
  }
}

TEST(Summary, StartsWithWhatFailedAndNamesTheFastestShortcut) {
  Rivals rivals;
  rivals.add({"20", "20", "20"}, false);
  rivals.options_of_the_last().caveat = "It is slow and wrong.";
  rivals.add({"10", "10", "10"}, false);
  rivals.options_of_the_last().caveat = "It drops NaN.";
  rivals.add({"wrong"});
  rivals.add({"90", "90", "90"});
  const std::string summary = rivals.summary();
  EXPECT_TRUE(summary.starts_with("What failed\n neg c in 1 case: neg f32")) << summary;
  EXPECT_NE(summary.find("\n neg f32 * d b: It drops NaN.\n"), std::string::npos) << summary;
}

}  // namespace
}  // namespace ulpgate
