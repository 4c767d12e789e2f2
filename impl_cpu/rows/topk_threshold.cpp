// Top-k by a threshold. A row is dealt into groups, and the k groups with the best minima hold a
// right answer, since ties are free. So one pass without a branch leaves about sqrt(k * n)
// candidates, whatever the order of the row.
#include <cmath>

#include "impl_common/sort_keys.h"
#include "impl_cpu/isa.h"
#include "impl_cpu/rows/segments.h"

namespace ulpgate::cpu {
namespace {

// Lesser keys come first.
template <class Key>
struct Candidates {
  std::vector<Key> keys;
  std::vector<std::uint32_t> indices;
  std::size_t count = 0;

  void clear(std::size_t room) {
    if (keys.size() <= room) {
      keys.resize(room + 1);
      indices.resize(room + 1);
    }
    count = 0;
  }
};

// A key that at least k are at or below, and fewer than k below unless it has exactly k.
template <class Key>
Key find_threshold(std::span<const Key> keys, std::size_t k) {
  Key low = keys.front();
  Key high = low;
  for (const Key key : keys) {
    low = std::min(low, key);
    high = std::max(high, key);
  }
  while (low < high) {
    const Key middle = std::midpoint(low, high);
    std::uint32_t count = 0;
    for (const Key key : keys) count += key <= middle ? 1 : 0;
    if (count == k) return middle;
    high = count > k ? middle : high;
    low = count > k ? low : middle + 1;
  }
  return low;
}

// Returns a key that none of those kept is above.
template <class Key>
Key keep_best(Candidates<Key>& among, std::size_t k) {
  Key* const keys = among.keys.data();
  std::uint32_t* const indices = among.indices.data();
  const std::span<const Key> all(keys, among.count);
  const Key threshold = find_threshold(all, k);
  std::uint32_t below = 0;
  for (const Key key : all) below += key < threshold ? 1 : 0;
  std::size_t ties = k - below;
  std::size_t kept = 0;
  for (std::size_t i = 0; kept < k; ++i) {
    const Key key = keys[kept] = keys[i];
    indices[kept] = indices[i];
    const std::size_t is_tie = key == threshold && ties > 0 ? 1 : 0;
    kept += is_tie + (key < threshold ? 1 : 0);
    ties -= is_tie;
  }
  among.count = k;
  return threshold;
}

template <class Key>
class Selector {
 public:
  explicit Selector(std::size_t k) : k_(k) {}

  Candidates<Key> best;

  // Leaves the first k of `x` in `best`, in no order.
  void select(std::span<const Key> x, KeyCodec<Key> codec) {
    const auto encode = [codec](Key bits) { return codec.encode(bits); };
    // Each level holds the minima of the groups of the level before.
    std::size_t depth = 0;
    for (std::size_t n = x.size(); n > kFewPerPlace * k_ + 2 * kLine; ++depth) {
      if (levels_.size() == depth) levels_.emplace_back();
      levels_[depth].resize(n = groups_for(n));
      if (depth == 0) {
        fold(x, levels_[0], encode);
      } else {
        fold(levels_[depth - 1], levels_[depth], std::identity());
      }
    }
    if (depth == 0) return static_cast<void>(take_all(x, encode));
    Key threshold = take_all(levels_[--depth], std::identity());
    for (; depth > 0; --depth)
      threshold =
          open_groups(levels_[depth - 1], levels_[depth].size(), threshold, std::identity());
    open_groups(x, levels_[0].size(), threshold, encode);
  }

 private:
  static constexpr std::size_t kFewPerPlace = 8;
  static constexpr std::size_t kLine = 64 / sizeof(Key);

  // A candidate costs some four times as much as a minimum. An odd number of cache lines keeps a
  // group's elements in different sets of the cache.
  [[nodiscard]] std::size_t groups_for(std::size_t n) const {
    const auto ideal = static_cast<std::size_t>(2 * std::sqrt(static_cast<double>(n * k_)));
    return (std::min(ideal, n / 4) / kLine | 1) * kLine;
  }

  // Element i is in the group i % minima.size().
  static void fold(std::span<const Key> x, std::span<Key> minima, auto key_of) {
    Key* __restrict const least = minima.data();
    const std::size_t groups = minima.size();
    for (std::size_t i = 0; i < groups; ++i) least[i] = key_of(x[i]);
    for (std::size_t first = groups; first < x.size(); first += groups) {
      const std::size_t count = std::min(groups, x.size() - first);
      for (std::size_t i = 0; i < count; ++i) least[i] = std::min(least[i], key_of(x[first + i]));
    }
  }

  Key take_all(std::span<const Key> x, auto key_of) {
    best.clear(x.size());
    std::ranges::transform(x, best.keys.begin(), key_of);
    std::iota(best.indices.data(), best.indices.data() + x.size(), 0);
    best.count = x.size();
    return keep_best(best, k_);
  }

  // Replaces the best groups by their best elements.
  Key open_groups(std::span<const Key> x, std::size_t groups, Key threshold, auto key_of) {
    std::swap(best, opened_);
    best.clear(k_ * (x.size() / groups + 1));
    Key* const keys = best.keys.data();
    std::uint32_t* const indices = best.indices.data();
    std::size_t count = 0;
    for (const std::uint32_t group : std::span(opened_.indices).first(k_)) {
      for (std::size_t i = group; i < x.size(); i += groups) {
        const Key key = keys[count] = key_of(x[i]);
        indices[count] = static_cast<std::uint32_t>(i);
        count += key <= threshold ? 1 : 0;
      }
    }
    best.count = count;
    return keep_best(best, k_);
  }

  std::size_t k_;
  std::vector<std::vector<Key>> levels_;
  Candidates<Key> opened_;
};

// A short list is ordered by counting, for each key, those below it.
template <class Key>
void write_in_order(const Candidates<Key>& best, std::span<std::uint32_t> out) {
  constexpr std::size_t kLongestCounted = 256;
  const std::size_t k = out.size();
  if (k > kLongestCounted) {
    std::vector<std::pair<Key, std::uint32_t>> pairs(k);
    for (std::size_t i = 0; i < k; ++i) pairs[i] = {best.keys[i], best.indices[i]};
    std::ranges::sort(pairs);
    for (std::size_t i = 0; i < k; ++i) out[i] = pairs[i].second;
    return;
  }
  constexpr std::size_t kAtOnce = 16;
  std::array<std::uint16_t, kLongestCounted> ties;
  std::fill_n(ties.begin(), k, 0);
  for (std::size_t first = 0; first < k; first += kAtOnce) {
    const std::size_t count = std::min(kAtOnce, k - first);
    std::array<Key, kAtOnce> keys{};
    std::array<Key, kAtOnce> places{};
    std::copy_n(&best.keys[first], count, keys.begin());
    for (const Key other : std::span(best.keys).first(k)) {
#pragma GCC unroll 1
      for (std::size_t i = 0; i < kAtOnce; ++i) places[i] += static_cast<Key>(other < keys[i]);
    }
    for (std::size_t i = 0; i < count; ++i)
      out[places[i] + ties[places[i]]++] = best.indices[first + i];
  }
}

template <class Key>
void select_on_best_isa(Selector<Key>& selector, std::span<const Key> x, KeyCodec<Key> codec) {
  run_on_best_isa([&selector, x, codec] { selector.select(x, codec); });
}

// Each thread finds the best of its part of the row.
template <class Key>
void select_in_parts(Candidates<Key>& best, std::span<const Key> x, std::size_t k,
                     KeyCodec<Key> codec, std::size_t parts) {
  best.clear(parts * k);
  best.count = parts * k;
  run_chunks(x.size(), parts, [&](Chunk part) {
    Selector<Key> selector(k);
    select_on_best_isa(selector, part.of(x), codec);
    for (std::size_t i = 0; i < k; ++i) {
      best.keys[part.index * k + i] = selector.best.keys[i];
      best.indices[part.index * k + i] =
          static_cast<std::uint32_t>(part.begin + selector.best.indices[i]);
    }
  });
  keep_best(best, k);
}

template <class Key>
void topk(std::span<const Key> x, std::span<std::uint32_t> out, Rows rows, std::size_t k,
          KeyCodec<Key> codec, const Context& context) {
  for_each_team(rows, context.threads, [&](Chunk team, int threads) {
    const std::size_t parts =
        std::clamp<std::size_t>(rows.cols / (2 * k), 1, chunk_count(rows.cols, threads));
    Selector<Key> selector(k);
    for (std::size_t r = team.begin; r < team.end; ++r) {
      const std::span<const Key> row = x.subspan(r * rows.cols, rows.cols);
      if (parts == 1) {
        select_on_best_isa(selector, row, codec);
      } else {
        select_in_parts(selector.best, row, k, codec, parts);
      }
      run_on_best_isa([&] { write_in_order(selector.best, out.subspan(r * k, k)); });
    }
  });
}

const Variant<Topk> threshold{
    {.name = "threshold", .threaded = true, .same_bits = kAlwaysSameBits},
    []<class T>(std::span<const T> x, std::span<std::uint32_t> out, Rows rows, std::size_t k,
                Ordering ordering, const Context& context) {
      topk<BitsOf<T>>({reinterpret_cast<const BitsOf<T>*>(x.data()), x.size()}, out, rows, k,
                      key_codec<T>(ordering), context);
    }};

}  // namespace
}  // namespace ulpgate::cpu
