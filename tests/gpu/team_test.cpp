// The real team's shuffles and barriers, with a thread of the host for each of a block's, against
// the team that the other tests run the kernels with.
#include <gtest/gtest.h>

#include <array>
#include <barrier>
#include <deque>
#include <thread>

#include "serial_team.h"

namespace {

using ulpgate::gpu::ULPGATE_BUILD::kWarpThreads;

struct Warp {
  std::barrier<> barrier{kWarpThreads};
  std::array<unsigned, kWarpThreads> words{};
};

thread_local struct {
  unsigned lane;
  Warp* warp;
  std::barrier<>* block;
} running;

unsigned from_lane(unsigned word, unsigned lane) {
  running.warp->words.at(running.lane) = word;
  running.warp->barrier.arrive_and_wait();
  const unsigned taken = running.warp->words.at(lane);
  running.warp->barrier.arrive_and_wait();
  return taken;
}

// As CUDA's guide describes them.
// NOLINTBEGIN(bugprone-reserved-identifier)
void __syncthreads() { running.block->arrive_and_wait(); }
unsigned __shfl_sync(unsigned /*mask*/, unsigned word, unsigned lane, int width) {
  return from_lane(word, (running.lane & -static_cast<unsigned>(width)) + lane);
}
unsigned __shfl_down_sync(unsigned /*mask*/, unsigned word, unsigned step, int width) {
  const auto lanes = static_cast<unsigned>(width);
  return from_lane(word, running.lane + (running.lane % lanes + step < lanes ? step : 0));
}
unsigned __shfl_up_sync(unsigned /*mask*/, unsigned word, unsigned step) {
  return from_lane(word, running.lane - (running.lane >= step ? step : 0));
}
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace

#include "impl_gpu/team.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

// Any other order of merging gives another value.
struct Pedigree {
  std::uint64_t hash;

  void merge(Pedigree other) { hash = (hash ^ hash >> 29) * 0x9e37'79b9'7f4a'7c15 + other.hash; }
};

std::array<std::uint64_t, 3> results_of(const auto& team, unsigned size, unsigned thread) {
  const unsigned first = thread / size * size;
  const auto merged = [&](std::uint64_t salt) {
    return team.merge([=](unsigned member) { return Pedigree{salt * (first + member + 1)}; }).hash;
  };
  const auto count = [=](unsigned member) { return (first + member) % 7; };
  return {merged(3), merged(0x1'0000'0005),
          size < kWarpThreads ? 0 : team.sums_before(count)[thread % size]};
}

TEST(GpuTeams, OfThreadsGiveWhatTheSerialTeamDoes) {
  for (unsigned size = 2; size <= 1024; size *= 2) {
    const unsigned threads = Teams{1, size}.grid().threads;
    std::barrier<> block(threads);
    std::deque<Warp> warps(threads / kWarpThreads);
    std::vector<std::uint32_t> shared(ThreadTeam::kSharedWords);
    std::vector<std::thread> all;
    all.reserve(threads);
    for (unsigned thread = 0; thread < threads; ++thread) {
      all.emplace_back([&, thread] {
        running = {thread % kWarpThreads, &warps[thread / kWarpThreads], &block};
        EXPECT_EQ(results_of(ThreadTeam(size, thread % size, shared.data()), size, thread),
                  results_of(SerialTeam{size}, size, thread))
            << "thread " << thread << " in a team of " << size;
      });
    }
    for (std::thread& each : all) each.join();
  }
}

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
