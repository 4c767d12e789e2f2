// Stands in for impl_gpu/launch.cuh: runs a kernel's threads one after another, last first.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "core/float_mode.h"
#include "double.h"
#include "impl_gpu/build.cuh"
#include "impl_gpu/cuda_check.h"
#include "serial_team.h"

namespace ulpgate::gpu::ULPGATE_BUILD {

// A GPU never flushes f64, nor in the conversion from it to bf16, which the host's mode cannot
// express.
template <class Body>
Ftz mode_for() {
  static const std::string_view name = __PRETTY_FUNCTION__;
  const auto has = [](std::string_view part) { return name.find(part) != std::string_view::npos; };
  static const bool is_exempt =
      (has("ByFloats") && has("double")) ||
      (has("IntrinsicConvert") && (has("OneInput<double>") || has("OneInput<ulpgate::c128>")));
  return is_exempt ? Ftz::off : kFtz;
}

inline void launch_blocks(Grid grid, cudaStream_t stream, Ftz mode,
                          const std::function<void(std::size_t)>& run_block) {
  const bool valid = grid.blocks >= 1 && grid.blocks < (1U << 31) && grid.threads <= 1024 &&
                     grid.shared_bytes <= gpu_double::shared_limit();
  const auto kernel = [grid, mode, run_block] {
    set_float_mode(mode);
    for (std::size_t block = grid.blocks; block-- > 0;) run_block(block);
    set_float_mode(Ftz::off);
  };
  check(valid ? gpu_double::launch(stream, kernel) : cudaErrorInvalidConfiguration,
        "launching a kernel");
}

template <class Body>
void launch(Grid grid, Body body, cudaStream_t stream) {
  launch_blocks(grid, stream, mode_for<Body>(), [grid, body](std::size_t block) {
    for (unsigned index = grid.threads; index-- > 0;) body(Thread{block, index});
  });
}

template <class Body>
void launch_in_phases(Grid grid, Body body, cudaStream_t stream) {
  launch_blocks(grid, stream, mode_for<Body>(), [grid, body](std::size_t block) {
    std::vector<std::uint32_t> shared(grid.shared_bytes / sizeof(std::uint32_t), 0xdead'beef);
    for (int phase = 0; phase < Body::kPhases; ++phase) {
      for (unsigned index = grid.threads; index-- > 0;)
        body(phase, Thread{block, index}, shared.data());
    }
  });
}

template <class Body>
void launch_teams(Teams teams, Body body, cudaStream_t stream) {
  if (teams.size > Body::kMostThreads) check(cudaErrorInvalidConfiguration, "launching a kernel");
  launch_blocks(teams.grid(), stream, mode_for<Body>(), [teams, body](std::size_t block) {
    const std::size_t in_a_block = teams.grid().threads / teams.size;
    const std::size_t first = block * in_a_block;
    for (std::size_t team = std::min(first + in_a_block, teams.count); team-- > first;)
      body(team, SerialTeam{teams.size});
  });
}

inline std::uint64_t device_nanoseconds() { return gpu_double::read_timer(); }

}  // namespace ulpgate::gpu::ULPGATE_BUILD
