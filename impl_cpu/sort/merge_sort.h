// Stable bottom-up merge sort. Every pass is cut by its output, so all threads share the last
// merge as evenly as the first.
#pragma once

#include <algorithm>
#include <span>

#include "impl_cpu/sort/keyed.h"

namespace ulpgate::cpu {

// How many of the first `count` items of the merge come from `left`.
template <class Item, class Less>
std::size_t share_of_left(std::span<const Item> left, std::span<const Item> right,
                          std::size_t count, Less less) {
  std::size_t low = count - std::min(count, right.size());
  std::size_t high = std::min(count, left.size());
  while (low < high) {
    const std::size_t middle = low + (high - low) / 2;
    if (less(right[count - middle - 1], left[middle])) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

// The comparisons steer addresses and not branches, which would be mispredicted half the time.
// Both runs are parts of one array.
template <class Item, class Less>
void merge(std::span<const Item> left, std::span<const Item> right, Item* out, Less less) {
  const Item* l = left.data();
  const Item* r = right.data();
  const Item* l_end = l + left.size();
  const Item* r_end = r + right.size();
  Item* out_end = out + left.size() + right.size();
  const auto take_least = [&] {
    const bool from_right = less(*r, *l);
    *out++ = l[(r - l) & mask_if<std::ptrdiff_t>(from_right)];
    r += from_right;
    l += !from_right;
  };
  const auto take_greatest = [&] {
    const bool from_left = less(r_end[-1], l_end[-1]);
    *--out_end = r_end[((l_end - r_end) & mask_if<std::ptrdiff_t>(from_left)) - 1];
    l_end -= from_left;
    r_end -= !from_left;
  };
  // Each step waits for the one before it, so working from both ends at once doubles the pace.
  // In as many steps as the shorter run has items, neither end can run off a run.
  for (std::size_t step = std::min(left.size(), right.size()); step > 0; --step) {
    take_least();
    take_greatest();
  }
  while (l < l_end && r < r_end) take_least();
  if (l < l_end) out = std::copy(l, l_end, out);
  if (r < r_end) std::copy(r, r_end, out);
}

// Writes the part `chunk` of the pass that merges neighbouring runs of `width` items.
template <class Item, class Less, class Merge>
void merge_pass(std::span<const Item> from, std::span<Item> to, std::size_t width, Chunk chunk,
                Less less, Merge merge_runs) {
  for (std::size_t pair = chunk.begin - chunk.begin % (2 * width); pair < chunk.end;
       pair += 2 * width) {
    const std::size_t middle = std::min(pair + width, from.size());
    const std::size_t end = std::min(middle + width, from.size());
    const auto left = from.subspan(pair, middle - pair);
    const auto right = from.subspan(middle, end - middle);
    const std::size_t first = std::max(pair, chunk.begin) - pair;
    const std::size_t last = std::min(end, chunk.end) - pair;
    const std::size_t left_first = share_of_left(left, right, first, less);
    const std::size_t left_count = share_of_left(left, right, last, less) - left_first;
    merge_runs(left.subspan(left_first, left_count),
               right.subspan(first - left_first, last - first - left_count), &to[pair + first]);
  }
}

template <class Item, class Less>
std::span<Item> merge_sort(SortJob<Item> job, Less less) {
  for (std::size_t width = 1; width < job.items.size(); width *= 2) {
    for_each_chunk(job.items.size(), job.threads, [&](Chunk chunk) {
      merge_pass<Item>(job.items, job.spare, width, chunk, less,
                       [less](auto... args) { merge(args..., less); });
    });
    std::swap(job.items, job.spare);
  }
  return job.items;
}

}  // namespace ulpgate::cpu
