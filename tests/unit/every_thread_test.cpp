#include "impl_cpu/every_thread.h"

#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <mutex>
#include <optional>
#include <set>
#include <thread>

namespace ulpgate {
namespace {

TEST(EveryThread, CallsAgainForAWorkerThatDidNotCome) {
  constexpr auto kThreads = tbb::global_control::max_allowed_parallelism;
  const tbb::global_control two(kThreads, 2);
  std::optional<tbb::global_control> only_one(std::in_place, kThreads, 1);
  std::mutex mutex;
  std::set<std::thread::id> seen;
  int calls = 0;
  tbb::task_arena(2).execute([&] {
    cpu::on_every_thread(2, [&] {
      const std::scoped_lock lock(mutex);
      seen.insert(std::this_thread::get_id());
      // The first attempt makes two calls.
      if (++calls == 3) only_one.reset();
    });
  });
  EXPECT_EQ(seen.size(), 2U);
}

}  // namespace
}  // namespace ulpgate
