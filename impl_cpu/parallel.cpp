#include "impl_cpu/parallel.h"

#include <oneapi/tbb/parallel_for.h>

#include "core/float_mode.h"

namespace ulpgate::cpu {
namespace {

std::atomic<ChunkModeWatch*> active_watch = nullptr;

}  // namespace

void run_chunks(std::size_t n, std::size_t count, const std::function<void(Chunk)>& body) {
  // Chunks start on multiples of this, so that no two threads write one cache line.
  constexpr std::size_t kAlignment = 64;
  const auto boundary = [&](std::size_t index) {
    return index == count ? n : n / kAlignment * index / count * kAlignment;
  };
  const auto run_one = [&](std::size_t index) {
    body({index, boundary(index), boundary(index + 1)});
    if (ChunkModeWatch* watch = active_watch) watch->check_this_thread();
  };
  tbb::parallel_for(std::size_t{0}, count, run_one, tbb::static_partitioner{});
}

ChunkModeWatch::ChunkModeWatch(Ftz expected) : expected_(expected) { active_watch = this; }

ChunkModeWatch::~ChunkModeWatch() { active_watch = nullptr; }

void ChunkModeWatch::check_this_thread() {
  if (!float_mode_is(expected_)) held_ = false;
}

}  // namespace ulpgate::cpu
