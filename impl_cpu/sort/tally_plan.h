// Judges from a sample which values repeat enough to be counted instead of sorted. A wrong guess
// costs time, and nothing else.
#pragma once

#include <array>
#include <bit>
#include <vector>

#include "impl_cpu/sort/tally_table.h"

namespace ulpgate::cpu {

template <class Bits>
struct TallyPlan {
  // Each is sieved out by vectors.
  std::vector<Bits> heavy;
  // Of the table that counts the other values; 0 if they are better sorted.
  std::size_t slots = 0;
  // A long tail of rare values would cost more in the table than out of it.
  std::size_t most_values = 0;
  // That count, each with a table of its own, and then write.
  int threads = 1;
};

inline constexpr std::size_t kMostSlots = std::size_t{1} << 17;

// Of each worker's table.
constexpr std::size_t most_slots(std::size_t n, std::size_t workers) {
  return std::min(kMostSlots, std::bit_floor(n / workers / 4));
}

template <class Bits>
TallyPlan<Bits> plan_tally(std::span<const Bits> x, int threads) {
  const std::size_t workers = worker_count(x.size(), threads);
  constexpr std::size_t kMostSamples = 1024;
  std::array<Bits, kMostSamples> sample;
  std::array<Bits, kMostSamples> spare;
  // Among so many, some will be equal if the input has each of its values a few dozen times.
  const std::size_t samples =
      std::min(kMostSamples, std::size_t{2} << std::bit_width(x.size()) / 2);
  for (std::size_t i = 0; i < samples; ++i) sample[i] = x[sampled_place(i, x.size())];
  sort_in_place<Bits>(std::span(sample).first(samples), spare);

  // How often each value was met, if more than twice, and the value.
  std::vector<std::pair<std::size_t, Bits>> repeated;
  std::size_t singles = samples;
  std::size_t pairs = 0;
  for (std::size_t i = 1; i < samples; ++i) {
    if (sample[i] != sample[i - 1]) continue;
    std::size_t count = 1;
    for (; i < samples && sample[i] == sample[i - 1]; ++i) ++count;
    singles -= count;
    if (count == 2) ++pairs;
    if (count > 2) repeated.emplace_back(count, sample[i - 1]);
  }
  if (singles == samples) return {};

  // Chao's estimate of how many values the singles stand for, allowing for two pairs by chance.
  const std::size_t rare = pairs > 2 ? singles * singles / (2 * (pairs - 2)) : x.size();
  // The wider the vectors, the cheaper it is to sort.
  const std::size_t lanes = split_steps<Bits>().lanes;
  const std::size_t least_repeats = std::max<std::size_t>(12, 2 * lanes);
  const bool rare_ones_repeat = rare < most_slots(x.size(), workers) / 2 &&
                                rare * least_repeats <= x.size() / samples * singles;

  TallyPlan<Bits> plan{.heavy = {}, .threads = threads};
  std::size_t left = samples;
  // A comparison of every vector costs what the table does for this share of the values.
  const std::size_t least_count =
      samples / std::clamp<std::size_t>(lanes * lanes / 2, 2, kMostSieved);
  const auto light =
      std::ranges::partition(repeated, [=](const auto& each) { return each.first > least_count; });
  for (auto each = repeated.begin(); each != light.begin(); ++each) {
    plan.heavy.push_back(each->second);
    left -= each->first;
  }
  const std::size_t values_per_miss = std::max<std::size_t>(4, lanes / 2);
  const bool table_pays =
      16 * left > samples && (rare_ones_repeat || values_per_miss * singles < left);
  if (!table_pays) return 4 * left > 3 * samples ? TallyPlan<Bits>{} : plan;
  const std::size_t values = repeated.size() + pairs + (rare_ones_repeat ? rare : 4 * singles);
  // Each thread's table would take in every value, and be too small for them.
  if (x.size() < std::min<std::size_t>(256 * values, 1 << 20)) plan.threads = 1;
  // Sparse, since a value whose slot is taken is not counted.
  plan.slots = std::min(std::bit_ceil(std::max<std::size_t>(12 * values, 4096)),
                        most_slots(x.size(), worker_count(x.size(), plan.threads)));
  // Where some values are commoner than others, the estimate is too low.
  plan.most_values = std::min((rare_ones_repeat ? 6 : 2) * values + 64, plan.slots / 2);
  return plan;
}

}  // namespace ulpgate::cpu
