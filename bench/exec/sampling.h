// The timing loop. This is the only file that uses Google Benchmark.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/device.h"

namespace ulpgate {

// How long to time one case in one round.
struct Budget {
  double seconds = 0.04;
  // If not 0, this many samples are taken, however long they take.
  std::uint64_t samples = 0;
};

struct Sampler {
  std::function<Elapsed(Pace)> call;
  // Cold samples are single calls; warm ones are batches.
  bool cold = false;
  // Runs outside the timer before the last sample, which is always a single call.
  std::function<void()> before_last = [] {};
};

struct Samples {
  // Of one call, in each sample that counts.
  std::vector<double> seconds{};
  // How many were taken with the clock dropped, where that is watched.
  std::optional<std::uint64_t> throttled{};
  std::vector<std::string> remarks{};
};

// `first_call` is the seconds that a call has just taken.
Samples take_samples(const Sampler& sampler, double first_call, Budget budget);

}  // namespace ulpgate
