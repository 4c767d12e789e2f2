// The timing loop. This is the only file that uses Google Benchmark.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace ulpgate {

// How long to time one case in one round.
struct Budget {
  double seconds = 0.05;
  // If not 0, this many samples are taken, however long they take.
  std::uint64_t samples = 0;
};

// Returns the seconds that so many calls in a row took.
using TimedCalls = std::function<double(std::uint64_t repeats)>;

// The seconds of one call, in each sample. `first_call` is how long a call has just taken. The last
// sample is a single call, and `before_last` runs before it, outside the timer.
std::vector<double> take_samples(const TimedCalls& calls, double first_call, Budget budget,
                                 const std::function<void()>& before_last);

}  // namespace ulpgate
