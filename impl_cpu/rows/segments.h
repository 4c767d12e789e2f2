// How rows are shared among threads. A row is cut into segments, and their results are merged in
// pairs, in ways that depend on its length alone. So its bits are the same on any number of threads
// and in any batch.
#pragma once

#include <numeric>
#include <vector>

#include "impl_common/rows.h"
#include "impl_cpu/parallel.h"

namespace ulpgate::cpu {

// Each team takes a run of rows, and has some threads to work within each.
struct Teams {
  std::size_t count;
  int threads = 1;

  // With few rows, whole ones would leave some threads waiting.
  Teams(Rows rows, int offered) : count(chunk_count(rows.count * rows.cols, offered)) {
    if (rows.count % count == 0 || rows.count >= 8 * count) return;
    threads = static_cast<int>(count / std::gcd(count, rows.count));
    count = rows.count;
  }
};

// Calls `body(its rows, its threads)`.
template <class Body>
void for_each_team(Rows rows, int threads, const Body& body) {
  const Teams teams(rows, threads);
  const auto run_team = [&](Chunk team) {
    const auto start = [&](std::size_t index) { return rows.count * index / teams.count; };
    body(Chunk{team.index, start(team.index), start(team.index + 1)}, teams.threads);
  };
  if (teams.count == 1) return run_team({});
  run_chunks(0, teams.count, std::cref(run_team));
}

inline constexpr std::size_t kSegmentLength = 8192;

template <class T>
struct Row {
  std::span<const T> x;
  std::span<T> out;
  int threads;

  // `of_segment(chunk)` gives a result that has `merge`.
  template <class OfSegment>
  [[nodiscard]] auto reduce(const OfSegment& of_segment,
                            std::size_t length = kSegmentLength) const {
    if (x.size() <= length) return of_segment(Chunk{0, 0, x.size()});
    const std::size_t count = (x.size() + length - 1) / length;
    const auto at = [&](std::size_t i) {
      return of_segment(Chunk{i, i * length, std::min(x.size(), (i + 1) * length)});
    };
    if (chunk_count(x.size(), threads) == 1) return in_pairs(0, count, at);
    std::vector<decltype(at(0))> results(count);
    for_each_chunk(x.size(), threads, [&](Chunk chunk) {
      for (std::size_t i = (chunk.begin + length - 1) / length; i * length < chunk.end; ++i)
        results[i] = at(i);
    });
    return in_pairs(0, count, [&](std::size_t i) { return results[i]; });
  }

  // Calls `write(x, out)` on parts of the row.
  template <class Write>
  void map(const Write& write) const {
    for_each_chunk(x.size(), threads, [&](Chunk chunk) { write(chunk.of(x), chunk.of(out)); });
  }

 private:
  template <class At>
  // NOLINTNEXTLINE(misc-no-recursion)
  static auto in_pairs(std::size_t first, std::size_t count, const At& at) -> decltype(at(0)) {
    if (count == 1) return at(first);
    auto result = in_pairs(first, count / 2, at);
    result.merge(in_pairs(first + count / 2, count - count / 2, at));
    return result;
  }
};

template <class T, class Body>
void for_each_row(std::span<const T> x, std::span<T> out, Rows rows, const Context& context,
                  const Body& body) {
  const std::size_t outputs = rows.count == 0 ? 0 : out.size() / rows.count;
  for_each_team(rows, context.threads, [&](Chunk team, int threads) {
    for (std::size_t r = team.begin; r < team.end; ++r)
      body(Row<T>{x.subspan(r * rows.cols, rows.cols), out.subspan(r * outputs, outputs), threads});
  });
}

// What a variant that is built of segments promises.
constexpr Options of_segments(Options options) {
  options.threaded = true;
  if (options.caveat.empty()) options.ulps = options.ulps.value_or(kUsualRowUlps);
  options.same_bits = kAlwaysSameBits;
  return options;
}

}  // namespace ulpgate::cpu
