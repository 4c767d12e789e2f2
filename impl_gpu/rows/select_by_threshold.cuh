// A team holds a group's scores in registers, and bisects for a threshold that k of them reach. It
// keeps those that pass it, and as many as are missing of those that tie with it, in no order.
#pragma once

#include "impl_gpu/rows/candidates.cuh"
#include "impl_gpu/rows/partition.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

template <class Score>
struct ScoreRange {
  Score least;
  Score greatest;

  __device__ void merge(ScoreRange other) {
    least = other.least < least ? other.least : least;
    greatest = other.greatest > greatest ? other.greatest : greatest;
  }
};

struct HowMany {
  unsigned count = 0;

  __device__ void merge(HowMany other) { count += other.count; }
};

template <class By, class T>
struct SelectByThreshold {
  using Score = typename By::Score;
  using Scores = portable::array<Score, kShareLength<T>>;
  static constexpr unsigned kMostThreads = largest_team(kShareLength<T>);

  By by;
  Candidates<T> candidates;
  Partition partition;

  __device__ void operator()(std::size_t index, const auto& team) const {
    const Part part = partition.part(index);
    const T* values = partition.start_of(part, candidates.values);
    const auto k = static_cast<unsigned>(candidates.k < part.length ? candidates.k : part.length);
    const auto share = [&](unsigned member) { return Share<T>(partition, part.length, member); };
    const auto scores = team.hold([&](unsigned member) {
      const auto elements = share(member).load(values);
      Scores own;
      own.fill(Score{By::kWorst});
      share(member).each([&](unsigned i) { own[i] = by.score(elements[i]); });
      return own;
    });
    const auto count = [&](const auto& holds) {
      return team.merge([&](unsigned m) { return HowMany{count_in(which(scores[m], holds))}; })
          .count;
    };

    const Score any = by.score(values[0]);
    const ScoreRange<Score> range = team.merge([&](unsigned member) {
      ScoreRange<Score> own{any, any};
      share(member).each([&](unsigned i) { own.merge({scores[member][i], scores[member][i]}); });
      return own;
    });
    const Score threshold = bisect(range, k, count);

    const auto passing = team.hold([&](unsigned member) {
      return which(scores[member], [=](Score score) { return score < threshold; });
    });
    const auto tied = team.hold([&](unsigned member) {
      return which(scores[member], [=](Score score) { return score == threshold; }) &
             share(member).present();
    });
    unsigned taken = 0;
    const auto keep = [&](const auto& chosen) {
      const auto before = team.sums_before([&](unsigned m) { return count_in(chosen[m]); });
      team.each([&](unsigned member) {
        unsigned place = taken + before[member];
#pragma unroll 1
        for (unsigned left = chosen[member]; left != 0 && place < k; left &= left - 1) {
          const unsigned col = share(member).place(count_in(~left & (left - 1)));
          candidates.keep(part.row, part.first + col, part.number, place++);
        }
      });
    };
    keep(passing);
    taken = team.merge([&](unsigned member) { return HowMany{count_in(passing[member])}; }).count;
    keep(tied);
  }

  // A bit for each score.
  __device__ static unsigned which(const Scores& scores, const auto& holds) {
    unsigned bits = 0;
#pragma unroll
    for (unsigned i = 0; i < kShareLength<T>; ++i) bits |= (holds(scores[i]) ? 1U : 0U) << i;
    return bits;
  }
  __device__ static unsigned count_in(unsigned bits) { return static_cast<unsigned>(__popc(bits)); }

  // No trial is as great as the worst score, which fills up the shares.
  __device__ static Score bisect(ScoreRange<Score> range, unsigned k, const auto& count) {
    auto low = By::key_of(range.least);
    auto high = By::key_of(range.greatest);
#pragma unroll 1
    while (low < high) {
      const auto middle = low + (high - low) / 2;
      const Score trial = By::score_of(middle);
      const unsigned reaching = count([=](Score score) { return score <= trial; });
      if (reaching >= k) high = middle;
      if (reaching <= k) low = middle + 1;
    }
    return By::score_of(high);
  }
};

}  // namespace ulpgate::gpu::ULPGATE_BUILD
