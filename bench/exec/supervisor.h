// Runs requests in a worker process, and outlives whatever a kernel does there.
#pragma once

#include <sys/types.h>

#include "bench/exec/activity_board.h"
#include "bench/exec/descriptor.h"
#include "bench/exec/protocol.h"

namespace ulpgate {

// How a fresh process comes to call serve_supervisor. The supervisor has no threads and has run no
// kernel, so a fork of it is a fresh process too.
struct Launcher {
  std::function<pid_t()> fork{};
  // In the child, which then ends.
  std::function<void()> serve{};
};

class Supervisor {
 public:
  // `timeout` is the seconds that one call of the user's code may take.
  Supervisor(Launcher launcher, double timeout)
      : launcher_(std::move(launcher)), timeout_(timeout) {}
  ~Supervisor() { retire_worker(); }
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  // A crash or a hang comes back as an `error` outcome, or as `skipped` where the machine is to
  // blame. A worker serves one FTZ mode, since a kernel's own threads keep the one that they were
  // started in. For the same reason a guest has a worker to itself. Throws Interrupted and
  // UsageError.
  Reply ask(const Request& request);

  Devices describe_devices(bool with_gpus);
  [[nodiscard]] double timeout() const { return timeout_; }

  // The next request gets a fresh process.
  void retire_worker() { end_worker(); }

 private:
  struct Death {
    int status = 0;
    double cpu_seconds = 0;

    [[nodiscard]] bool is_of_cpu_limit() const;
  };

  // A guest, its thread count and its card. All other kernels are the empty one.
  using Tenant = std::tuple<const Kernel*, int, int>;

  void start_worker();
  Death end_worker();
  // None if the worker has used up `ulimit -t`.
  std::optional<Reply> exchange(const Request& request);
  [[nodiscard]] Outcome blame(const Death& death) const;

  Launcher launcher_;
  double timeout_;
  pid_t worker_ = 0;
  bool worker_is_idle_ = false;
  std::optional<Ftz> worker_mode_;
  Tenant tenant_{};
  Descriptor channel_;
  std::optional<ActivityBoard> board_;
};

}  // namespace ulpgate
