// The threads of this process, whoever started them.
#pragma once

#include <chrono>
#include <vector>

namespace ulpgate {

// In ascending order.
std::vector<int> thread_ids();

// Measures the process's CPU time from its construction on.
class CoreMeter {
 public:
  struct Reading {
    // Beyond what the offered cores have. Its errors are all on the side of too little.
    double excess_seconds = 0;
    // Of the threads that are not known, ended ones too.
    double strangers_seconds = 0;
  };

  // `known` is in ascending order, and must outlive the meter.
  explicit CoreMeter(const std::vector<int>& known);

  [[nodiscard]] Reading read(int offered_cores) const;

 private:
  struct Seconds {
    double of_all = 0;
    double of_known = 0;
  };
  [[nodiscard]] Seconds seconds_so_far() const;

  const std::vector<int>* known_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double own_seconds_;
  Seconds before_;
};

}  // namespace ulpgate
