#include "impl_cpu/every_thread.h"

#include <oneapi/tbb/parallel_for.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "core/activity.h"

namespace ulpgate::cpu {
namespace {

// No task ends until all have begun, so each is on a thread of its own.
bool meet_within(std::chrono::milliseconds patience, int threads,
                 const std::function<void()>& work) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  std::atomic<int> arrived = 0;
  std::atomic<bool> all_met = true;
  const auto task = [&](int /*index*/) {
    work();
    ++arrived;
    while (arrived < threads && all_met) {
      if (std::chrono::steady_clock::now() > deadline) all_met = false;
      std::this_thread::yield();
    }
  };
  tbb::parallel_for(0, threads, task, tbb::simple_partitioner{});
  return all_met;
}

}  // namespace

void on_every_thread(int threads, const std::function<void()>& work) {
  // TBB can miss a worker that is just falling asleep, and then only a new task wakes it.
  for (std::chrono::milliseconds patience{40}; patience.count() < 20'000; patience *= 2) {
    if (meet_within(patience, threads, work)) return;
  }
  throw Shortage("TBB's threads did not all come within 20 s");
}

}  // namespace ulpgate::cpu
