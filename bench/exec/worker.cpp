#include "bench/exec/worker.h"

#include <fcntl.h>
#include <sys/prctl.h>

#include <cerrno>
#include <cstdio>
#include <mutex>

#include "bench/exec/channel.h"
#include "bench/exec/workbench.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

using Clock = std::chrono::steady_clock;

void describe(DeviceKind kind, Devices& devices) {
  // Counting can fail too, and that reason then stands for the first device.
  for (int index = 0, count = 1; index < count; ++index) {
    try {
      count = count_devices(kind);
      devices.usable[{kind, index}] = open_device({kind, index})->describe();
    } catch (const DeviceUnavailable& unavailable) {
      devices.unusable[{kind, index}] = unavailable.what();
    }
  }
}

class Worker {
 public:
  Reply answer(const Request& request) {
    last_heartbeat_.reset();
    try {
      if (request.subject.kernel != nullptr) return workbench_.work_on(request);
      Reply reply;
      describe(DeviceKind::cpu, reply.devices);
      if (request.job == Job::describe_all) describe(DeviceKind::gpu, reply.devices);
      return reply;
    } catch (const UsageError& error) {
      return {.usage_error = error.what()};
    } catch (const std::exception& error) {
      return {.outcome = Outcome::error(fmt::format("threw: {}", error.what())),
              .retire_worker = true};
    }
  }

 private:
  // A sweep calls this from several threads.
  void heartbeat() {
    const std::scoped_lock lock(heartbeat_mutex_);
    const Clock::time_point now = Clock::now();
    if (last_heartbeat_ && now - *last_heartbeat_ < kHeartbeatInterval) return;
    last_heartbeat_ = now;
    send_message(kWorkerChannel, {});
  }

  std::mutex heartbeat_mutex_;
  std::optional<Clock::time_point> last_heartbeat_;
  Workbench workbench_{open_device, [this] { heartbeat(); }};
};

}  // namespace

int serve_supervisor() {
  // Or process lists would show "exe", the name that it was started by.
  prctl(PR_SET_NAME, program_invocation_short_name);
  fcntl(kWorkerChannel, F_SETFD, FD_CLOEXEC);
  Worker worker;
  while (const std::optional<Message> request = receive_message(kWorkerChannel)) {
    const Reply reply = worker.answer(decode_request(*request));
    // A worker may end by being killed, which would lose what a kernel has printed.
    std::fflush(nullptr);
    send_message(kWorkerChannel, encode(reply));
  }
  return 0;
}

}  // namespace ulpgate
