// The output of the sorts that count: long runs of one value.
#pragma once

#include <algorithm>
#include <span>

#include "impl_cpu/isa.h"
#include "impl_cpu/parallel.h"
#include "impl_cpu/streaming.h"

namespace ulpgate::cpu {

// Fills the first `count` of `room`, and perhaps more: writing too many, which the next run
// overwrites, costs less than a mispredicted loop.
template <class Bits, std::size_t kBurstBytes = 128>
void fill_run(std::span<Bits> room, std::size_t count, Bits value) {
  constexpr std::size_t kBurst = kBurstBytes / sizeof(Bits);
  if (count + kBurst > room.size())
    return static_cast<void>(std::fill_n(room.data(), count, value));
  std::size_t done = 0;
  do {
    std::fill_n(&room[done], kBurst, value);
    done += kBurst;
  } while (done < count);
}

// Run r ends at `ends[r]`. `put(r, position, room, count)` writes `count` elements of it, the first
// of which belongs at `position`, to the start of `room`.
template <class Bits, class Put>
void write_runs(std::span<Bits> out, std::span<const std::size_t> ends, int threads, Put put) {
  const auto write_chunk = [=, stream = outgrows_cache(2 * out.size_bytes())](Chunk chunk) {
    auto run = static_cast<std::size_t>(std::ranges::upper_bound(ends, chunk.begin) - ends.begin());
    write_stretches(chunk.of(out), stream, [&](std::size_t offset, std::span<Bits> stretch) {
      const std::size_t first = chunk.begin + offset;
      for (std::size_t done = 0; done < stretch.size();) {
        while (ends[run] <= first + done) ++run;
        const std::size_t end = std::min(ends[run] - first, stretch.size());
        put(run, first + done, stretch.subspan(done), end - done);
        done = end;
      }
    });
  };
  for_each_chunk(out.size(), threads, [&](Chunk chunk) { run_on_best_isa(write_chunk, chunk); });
}

}  // namespace ulpgate::cpu
