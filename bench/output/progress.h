#pragma once

#include <chrono>

#include "bench/exec/schedule.h"

namespace ulpgate {

// On standard error: a bar with an estimate on a terminal, and otherwise a line for each problem.
class Progress {
 public:
  Progress() = default;
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void show(const Step& step);

 private:
  std::chrono::steady_clock::time_point counting_since_;
  std::string last_line_;
  bool bar_is_drawn_ = false;
};

}  // namespace ulpgate
