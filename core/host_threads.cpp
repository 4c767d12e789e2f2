#include "core/host_threads.h"

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <string>

namespace ulpgate {
namespace {

double seconds_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

}  // namespace

std::vector<int> thread_ids() {
  std::vector<int> ids;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task")) {
    ids.push_back(std::stoi(entry.path().filename()));
  }
  std::sort(ids.begin(), ids.end());
  return ids;
}

CoreMeter::CoreMeter(const std::vector<int>& known)
    : known_(&known),
      own_seconds_(seconds_on(CLOCK_THREAD_CPUTIME_ID)),
      before_(seconds_so_far()) {}

CoreMeter::Reading CoreMeter::read(int offered_cores) const {
  const Seconds after = seconds_so_far();
  const double all = after.of_all - before_.of_all;
  const double own = seconds_on(CLOCK_THREAD_CPUTIME_ID) - own_seconds_;
  const double wall =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  // Where clocks move only in ticks, one thread can seem to have run for longer than it had.
  const double excess = all - std::max(0.0, own - wall) - offered_cores * wall;
  // A pool's idle threads may stir for a moment.
  constexpr double kStirring = 0.05;
  return {excess > kStirring * wall ? excess : 0, all - (after.of_known - before_.of_known)};
}

// The process's clock also counts threads that have ended, but learns of a running one only at the
// scheduler's ticks, or when that thread's own clock is read.
CoreMeter::Seconds CoreMeter::seconds_so_far() const {
  Seconds seconds;
  for (const int id : thread_ids()) {
    constexpr unsigned kClockOfAThread = 6;
    const double its =
        seconds_on(static_cast<clockid_t>(~static_cast<unsigned>(id) << 3 | kClockOfAThread));
    if (std::binary_search(known_->begin(), known_->end(), id)) seconds.of_known += its;
  }
  seconds.of_all = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
  return seconds;
}

}  // namespace ulpgate
