// The order of a run: each round in fresh workers, with a problem's conformance before its first
// case, so that no verdict waits for the end to be saved.
#pragma once

#include <functional>

#include "bench/exec/supervisor.h"

namespace ulpgate {

struct Schedule {
  int rounds = 1;
  // None to gate without timing.
  std::optional<Budget> budget{};
  // Those that a resumed file has already.
  std::vector<Row> finished{};
  // Only a run without timing may leave it out.
  bool with_corpus = true;
  // The CPU's, for the thread counts on which a run without timing compares bits.
  int cores = 1;
};

struct Step {
  // "edge corpus", "round 2 of 3"
  std::string stage;
  std::string subject;
  // Counted over all rounds.
  std::size_t done;
  std::size_t total;
};

struct Observers {
  // Before each piece of work.
  std::function<void(const Step&)> on_step;
  std::function<void(const Row&)> on_row;
};

void run_schedule(const std::vector<Case>& cases, const Schedule& schedule, Supervisor& supervisor,
                  const Observers& observers);

}  // namespace ulpgate
