// The threads of this process, whoever started them.
#pragma once

#include <chrono>
#include <vector>

namespace ulpgate {

// In ascending order.
std::vector<int> thread_ids();

// Measures how many cores the process keeps busy from its construction on. Its errors are all on
// the side of too few.
class CoreMeter {
 public:
  CoreMeter();

  // How many beyond `offered`, if all of the excess fell in a stretch of `seconds`.
  [[nodiscard]] double cores_beyond(int offered, double seconds) const;

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double own_seconds_;
  double process_seconds_;
};

}  // namespace ulpgate
