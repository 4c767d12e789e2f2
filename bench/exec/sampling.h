// The timing loop. This is the only file that uses Google Benchmark.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/device.h"

namespace ulpgate {

// How long to spend on one case in one round.
struct Budget {
  // With the preparing and the judging of its calls.
  double seconds = 0.04;
  // If not 0, this many samples are taken, however long they take.
  std::uint64_t samples = 0;
};

double wall_seconds();

struct Sampler {
  // Prepares, times and judges a batch of so many calls.
  std::function<Elapsed(std::size_t)> batch;
  std::size_t longest_batch = 1;
  std::function<double()> now = wall_seconds;
};

struct Samples {
  // Of one call, in each sample that counts.
  std::vector<double> seconds{};
  // The median of all the samples'.
  double extra_cores = 0;
  // How many were taken with the clock dropped, where that is watched.
  std::optional<std::uint64_t> throttled{};
  std::vector<std::string> remarks{};
};

Samples take_samples(const Sampler& sampler, Budget budget);

// Of samples of one call each.
Samples summarise(const std::vector<Elapsed>& taken);

}  // namespace ulpgate
