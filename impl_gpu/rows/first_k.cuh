// Top-k as launches that each keep the first k of every group of a row's candidates. `By` gives an
// element a score, of which the least comes first, and maps scores to ascending keys and back.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "impl_gpu/launch.cuh"
#include "impl_gpu/rows/partition.cuh"
#include "impl_gpu/scratch.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

// Half of the shortest part of a long row, so that each selection halves it at least.
inline constexpr std::size_t kMostSelected = kBlockThreads * kShareLength<double> / 2;
// Ranking a group takes the square of its length.
inline constexpr std::size_t kRankedGroup = 64;

// What one launch reads and writes.
template <class T>
struct Candidates {
  Rows rows;
  std::size_t group;
  std::size_t k;
  // How many of a row's are left.
  std::size_t kept;
  const T* values;
  // Null for the input itself.
  const std::uint32_t* indices;
  T* kept_values;
  std::uint32_t* kept_indices;

  // Makes candidate `col` of a row the one at `place` among those kept of a group.
  __device__ void keep(std::size_t row, std::size_t col, std::size_t of_group,
                       std::size_t place) const {
    const std::size_t from = row * rows.cols + col;
    const std::size_t to = row * kept + of_group * (group < k ? group : k) + place;
    kept_values[to] = values[from];
    kept_indices[to] = indices == nullptr ? static_cast<std::uint32_t>(col) : indices[from];
  }
};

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

// A team holds a group's scores in registers, and bisects for a threshold that k of them reach. It
// keeps those that pass it, and as many as are missing of those that tie with it, in no order.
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

// A thread for each candidate finds its place in its group, by counting those that come before it.
// In a group that is two sorted runs, it counts by a binary search of the other run.
template <class By, class T>
struct PlaceInGroup {
  By by;
  Candidates<T> candidates;
  bool is_in_runs;

  __device__ void operator()(Thread thread) const {
    const Rows rows = candidates.rows;
    const std::size_t at = thread.block * kBlockThreads + thread.index;
    if (at >= rows.count * rows.cols) return;
    const std::size_t row = at / rows.cols;
    const std::size_t col = at - row * rows.cols;
    const std::size_t group = col / candidates.group;
    const std::size_t own = col - group * candidates.group;
    const std::size_t left = rows.cols - group * candidates.group;
    const std::size_t length = left < candidates.group ? left : candidates.group;

    const T* values = candidates.values + (at - own);
    const auto score = by.score(values[own]);
    const auto is_before = [&](std::size_t i) {
      return i < own ? by.score(values[i]) <= score : by.score(values[i]) < score;
    };
    const std::size_t place =
        is_in_runs ? search(own, length, is_before) : count(length, is_before);
    if (place < candidates.k) candidates.keep(row, col, group, place);
  }

  __device__ static std::size_t count(std::size_t length, const auto& is_before) {
    unsigned before = 0;
#pragma unroll 2
    for (unsigned i = 0; i < static_cast<unsigned>(length); ++i) before += is_before(i) ? 1U : 0U;
    return before;
  }

  [[nodiscard]] __device__ std::size_t search(std::size_t own, std::size_t length,
                                              const auto& is_before) const {
    const std::size_t run = candidates.group / 2;
    std::size_t low = own < run ? run : 0;
    std::size_t high = own < run ? length : run;
#pragma unroll 1
    while (low < high) {
      const std::size_t middle = (low + high) / 2;
      if (is_before(middle)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return own + low - run;
  }
};

struct Narrowing {
  enum Kind : std::uint8_t { select, rank, merge };

  Kind kind;
  std::size_t cols;
  std::size_t group;
  std::size_t kept;
};

// Selection leaves k candidates in no order. Those, or a whole row if k is too large for it, are
// sorted in short runs, and the runs are merged.
[[gnu::noinline]] inline std::vector<Narrowing> narrowings_for(std::size_t cols, std::size_t k,
                                                               unsigned share_length) {
  std::vector<Narrowing> all;
  const auto add = [&](Narrowing::Kind kind, std::size_t group) {
    const std::size_t kept = cols / group * std::min(group, k) + std::min(cols % group, k);
    all.push_back({kind, std::exchange(cols, kept), group, kept});
  };
  while (k <= kMostSelected && cols > std::max(k, kRankedGroup))
    add(Narrowing::select,
        Partition::into_shares({1, cols}, share_length, kWarpThreads).part_length);
  add(Narrowing::rank, kRankedGroup);
  while (all.back().cols > all.back().group)
    add(Narrowing::merge, 2 * std::min(all.back().group, k));
  return all;
}

template <class By, class T>
void first_k(By by, const T* x, std::span<std::uint32_t> out, Rows rows, std::size_t k,
             const Context& context) {
  if (out.empty()) return;
  const std::vector<Narrowing> narrowings = narrowings_for(rows.cols, k, kShareLength<T>);
  const std::size_t most = rows.count * narrowings.front().kept;
  Scratch scratch(context);
  const std::array values{scratch.take<T>(most).data(), scratch.take<T>(most).data()};
  const std::array indices{scratch.take<std::uint32_t>(most).data(),
                           scratch.take<std::uint32_t>(most).data()};

  const std::uint32_t* from_indices = nullptr;
  for (std::size_t i = 0; i < narrowings.size(); ++i) {
    const auto [kind, cols, group, kept] = narrowings[i];
    std::uint32_t* to_indices = i + 1 == narrowings.size() ? out.data() : indices[i % 2];
    const Candidates<T> candidates{{rows.count, cols}, group,         k,         kept, x,
                                   from_indices,       values[i % 2], to_indices};
    if (kind == Narrowing::select) {
      const auto partition = Partition::into_shares(candidates.rows, kShareLength<T>, kWarpThreads);
      launch_teams(partition.teams(), SelectByThreshold<By, T>{by, candidates, partition},
                   stream_of(context));
    } else {
      launch({groups_of(kBlockThreads, rows.count * cols), kBlockThreads},
             PlaceInGroup<By, T>{by, candidates, kind == Narrowing::merge}, stream_of(context));
    }
    x = values[i % 2];
    from_indices = to_indices;
  }
}

inline std::size_t first_k_bytes(const Shape& shape) {
  if (shape.n == 0) return 0;
  const Rows rows = rows_of(shape);
  const auto k = static_cast<std::size_t>(shape.parameter("k").value());
  const std::size_t most =
      rows.count * narrowings_for(rows.cols, k, share_length(shape)).front().kept;
  return 2 * (padded(most * size_of(shape.types.dtype)) + padded(most * sizeof(std::uint32_t)));
}

}  // namespace ulpgate::gpu::ULPGATE_BUILD
