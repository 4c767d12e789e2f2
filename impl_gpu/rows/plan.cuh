// The launches that the passes over some rows take, and their states in scratch memory.
#pragma once

#include <vector>

#include "impl_gpu/rows/partition.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

inline constexpr std::size_t kMostStateBytes = 3 * sizeof(double);

// An array in scratch memory with some states for each row.
struct Level {
  std::size_t offset = 0;
  std::size_t states = 0;
};

// What one launch does.
struct Step {
  // The reductions before this one are done. The pass after the last reduction writes.
  int pass = 0;
  bool does_every_pass = false;
  // The states that it merges. If there are none, it reads elements.
  Level from{};
  Level to{};
  // What a reduction that is done has left.
  Level top{};
  std::byte* scratch = nullptr;
  std::size_t bytes_of_a_pass = 0;

  template <class State>
  [[nodiscard]] __device__ State* states(int of_pass, Level level, std::size_t row) const {
    std::byte* start = scratch + static_cast<std::size_t>(of_pass) * bytes_of_a_pass + level.offset;
    return reinterpret_cast<State*>(start) + row * level.states;
  }
};

class RowPlan {
 public:
  struct Launch {
    Partition partition;
    Step step;
  };

  RowPlan(Rows rows, unsigned share_length, int reductions);

  [[nodiscard]] std::size_t scratch_bytes() const {
    return static_cast<std::size_t>(reductions_) * bytes_of_a_pass_;
  }
  [[nodiscard]] std::vector<Launch> launches(bool writes_each, const Context& context) const;

 private:
  int reductions_;
  Partition elements_;
  std::vector<Level> levels_;
  std::size_t bytes_of_a_pass_ = 0;
};

}  // namespace ulpgate::gpu::ULPGATE_BUILD
