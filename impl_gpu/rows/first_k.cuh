// Top-k as launches that each keep the first k of every group of a row's candidates. `By` gives an
// element a score, of which the least comes first, and maps scores to ascending keys and back.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "impl_gpu/launch.cuh"
#include "impl_gpu/rows/place_in_group.cuh"
#include "impl_gpu/rows/select_by_threshold.cuh"
#include "impl_gpu/scratch.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

// Half of the shortest part of a long row, so that each selection halves it at least.
inline constexpr std::size_t kMostSelected = kBlockThreads * kShareLength<double> / 2;
// Ranking a group takes the square of its length.
inline constexpr std::size_t kRankedGroup = 64;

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
