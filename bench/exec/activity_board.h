// A worker's activities, in memory that it shares with its supervisor.
#pragma once

#include <optional>
#include <vector>

#include "core/activity.h"

namespace ulpgate {

class ActivityBoard {
 public:
  // The supervisor's, which is new.
  ActivityBoard();
  ~ActivityBoard();
  ActivityBoard(const ActivityBoard&) = delete;
  ActivityBoard& operator=(const ActivityBoard&) = delete;

  [[nodiscard]] int id() const { return id_; }
  // In a worker: from now on, its activities go to that board.
  static void record_on(int id);

  // Notes that `seconds` have passed. Returns the user's code that some thread has now been in for
  // more than `limit` without a break.
  std::optional<Doing> tick(double seconds, double limit);
  // Of what the threads are doing, the most to blame.
  [[nodiscard]] Doing doing() const;

 private:
  struct Stay {
    std::uint32_t entries = 0;
    double seconds = 0;
  };

  int id_;
  Activities* activities_;
  std::vector<Stay> stays_;
};

}  // namespace ulpgate
