#pragma once

#include <array>
#include <atomic>

#include "impl_cpu/isa.h"
#include "impl_cpu/sort/key_job.h"

namespace ulpgate::cpu {

// A shorter sort would feel the cost of looking.
inline constexpr std::size_t kShortestPresorted = 4096;

// Does the job if its keys are in order already, or in the opposite order.
template <class Key>
bool pass_on_if_sorted(const KeyJob<Key>& job) {
  const std::size_t n = job.first.size();
  // Keys in no order are found out by the first few and the last.
  std::array<Key, 17> few;
  job.read(0, std::span(few).first(few.size() - 1));
  job.read(n - 1, std::span(few).last(1));
  const bool backwards = few.back() < few.front();
  if (backwards) std::ranges::reverse(few);
  if (!std::ranges::is_sorted(few)) return false;

  const auto read_in_turn = [&](std::size_t begin, std::span<Key> keys) {
    job.read(backwards ? n - begin - keys.size() : begin, keys);
    if (backwards) run_on_best_isa(std::ranges::reverse, keys);
  };
  std::atomic<bool> sorted = true;
  // It writes as it goes, since a later sort would write everything again.
  for_each_chunk(n, job.threads, [&](Chunk chunk) {
    alignas(64) std::array<Key, kStretch + 1> keys;
    for (std::size_t begin = chunk.begin; begin < chunk.end && sorted; begin += kStretch) {
      const std::span<Key> stretch = std::span(keys).first(std::min(keys.size(), n - begin));
      read_in_turn(begin, stretch);
      run_on_best_isa(
          [&sorted](std::span<const Key> all) {
            Key descents = 0;
            for (std::size_t i = 1; i < all.size(); ++i)
              descents += static_cast<Key>(all[i] < all[i - 1]);
            if (descents > 0) sorted = false;
          },
          stretch);
      job.write(begin, stretch.first(std::min(kStretch, chunk.end - begin)));
    }
  });
  return sorted;
}

}  // namespace ulpgate::cpu
