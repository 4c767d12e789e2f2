// Whether a kernel gives the very same bits when it is called in another way.
#pragma once

#include <map>

#include "bench/exec/supervisor.h"
#include "validate/gate/gate.h"

namespace ulpgate {

// In a worker. Gates the selected kernel twice: with each poison, and with a call that is not the
// first. With `finds_sameness`, also on some rows of the task, each by itself.
Outcome gate_and_compare(Gate& gate, const Task& task, bool finds_sameness);

class SameBitsTrial {
 public:
  SameBitsTrial(Supervisor& supervisor, int cores) : supervisor_(&supervisor), cores_(cores) {}

  // Adds what other numbers of threads give to the outcome of a case that has passed. Returns a
  // mismatch if the kernel has broken a promise.
  Outcome complete(const Case& c, Outcome outcome);

 private:
  [[nodiscard]] std::vector<int> thread_counts(const Kernel& kernel) const;
  const std::string& digest_on(Case c, int threads);

  Supervisor* supervisor_;
  int cores_;
  std::map<std::string, std::string> digests_;
};

}  // namespace ulpgate
