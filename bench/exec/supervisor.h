// Runs requests in a worker process, and outlives whatever a kernel does there.
#pragma once

#include <sys/types.h>

#include "bench/exec/descriptor.h"
#include "bench/exec/protocol.h"

namespace ulpgate {

// How a fresh process comes to call serve_supervisor.
struct WorkerCommand {
  std::string program;
  // From argv[0] on.
  Names arguments;
};

class Supervisor {
 public:
  // `timeout` is the seconds that one call of a kernel may take.
  Supervisor(WorkerCommand command, double timeout)
      : command_(std::move(command)), timeout_(timeout) {}
  ~Supervisor() { retire_worker(); }
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  // A crash or a hang comes back as an `error` outcome. Throws Interrupted and UsageError.
  Reply ask(const Request& request);

  Devices describe_devices(bool with_gpus);
  [[nodiscard]] double timeout() const { return timeout_; }

  // The next request gets a fresh process. Returns the wait status of the old one.
  int retire_worker();

 private:
  void start_worker();
  Reply await_reply();

  WorkerCommand command_;
  double timeout_;
  pid_t worker_ = 0;
  bool worker_is_idle_ = false;
  Descriptor channel_;
};

}  // namespace ulpgate
