// A worker's part of `check --exhaustive`.
#pragma once

#include <limits>

#include "bench/plan/case.h"
#include "validate/gate/verdict.h"

namespace ulpgate {

// The inputs numbered [begin, end) of one kind of problem. Its cases have one device and one
// mode, and share each reference, which costs more than most kernels.
struct Sweep {
  std::vector<Case> cases{};
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  int threads = 1;
};

struct Tally {
  std::uint64_t tried = 0;
  std::uint64_t wrong = 0;
  std::uint64_t flushed = 0;
  // Negative for an operation that is exact.
  double max_err_ulp = -1;
  // The number of an input with that error.
  std::uint64_t worst = 0;
  // The number of the first wrong input.
  std::uint64_t first_wrong = std::numeric_limits<std::uint64_t>::max();
  std::optional<WrongElement> counterexample{};
  // What the kernel did besides answering: a stray write, a crash.
  std::string damage{};

  void add(const Tally& other);
};

// One tally for each case. Each thread has a device of its own, and calls the kernels by itself.
std::vector<Tally> run_sweep(const Sweep& sweep, const OpenDevice& open);

}  // namespace ulpgate
