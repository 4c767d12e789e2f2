#include "bench/exec/supervisor.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>

#include "bench/exec/channel.h"
#include "bench/exec/interrupt.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

// Google Benchmark takes flags from the environment, and BENCHMARK_OUT would have it write times
// that the gate has not passed.
std::vector<char*> worker_environment() {
  std::vector<char*> variables;
  for (char* const* variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("BENCHMARK_")) variables.push_back(*variable);
  }
  variables.push_back(nullptr);
  return variables;
}

// By exec, since a child that is only forked inherits TBB's state without its threads.
[[noreturn]] void become_worker(WorkerCommand& command, pid_t supervisor, int channel) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != supervisor) _exit(1);
  // These reach the whole process group. A worker that died of one would look like a crash.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_IGN);
  dup2(channel, kWorkerChannel);
  fcntl(kWorkerChannel, F_SETFD, 0);
  // What a kernel prints must not mix with results.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::vector<char*> arguments;
  for (std::string& argument : command.arguments) arguments.push_back(argument.data());
  arguments.push_back(nullptr);
  execve(command.program.c_str(), arguments.data(), worker_environment().data());
  _exit(127);
}

std::string describe_death(int status) {
  if (!WIFSIGNALED(status)) {
    return fmt::format("crashed: the worker exited with status {}", WEXITSTATUS(status));
  }
  const int signal = WTERMSIG(status);
  return fmt::format("crashed: the worker died of signal {} ({}){}", signal, strsignal(signal),
                     signal == SIGKILL ? ", perhaps for want of memory" : "");
}

}  // namespace

Reply Supervisor::ask(const Request& request) {
  check_for_interrupt();
  if (worker_ == 0) start_worker();
  // If the worker is gone, waiting for its reply finds out why.
  send_message(channel_.get(), encode(request));
  worker_is_idle_ = false;
  Reply reply = await_reply();
  worker_is_idle_ = !reply.retire_worker;
  if (reply.retire_worker) retire_worker();
  if (!reply.usage_error.empty()) throw UsageError("{}", reply.usage_error);
  return reply;
}

Devices Supervisor::describe_devices(bool with_gpus) {
  Reply reply = ask({Job::describe_cpu});
  if (reply.outcome) throw UsageError("cannot start a worker: {}", reply.outcome->detail());
  if (!with_gpus) return std::move(reply.devices);
  Reply with_them = ask({Job::describe_all});
  if (!with_them.outcome) return std::move(with_them.devices);
  // A broken driver must not take the CPU's cases with it.
  reply.devices.unusable[{DeviceKind::gpu}] = "looking for one " + with_them.outcome->detail();
  return std::move(reply.devices);
}

int Supervisor::retire_worker() {
  int status = 0;
  if (worker_ == 0) return status;
  // A worker that can is let go by itself, so that a sanitizer that watches it gets to report.
  if (worker_is_idle_ && shutdown(channel_.get(), SHUT_WR) == 0) {
    constexpr int kPatienceMs = 10'000;
    pollfd gone{channel_.get(), POLLIN, 0};
    poll(&gone, 1, kPatienceMs);
  }
  kill(worker_, SIGKILL);
  waitpid(std::exchange(worker_, 0), &status, 0);
  channel_ = Descriptor();
  return status;
}

void Supervisor::start_worker() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  }
  channel_ = Descriptor(ends[0]);
  const Descriptor far_end(ends[1]);
  const pid_t supervisor = getpid();
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  if (child == 0) become_worker(command_, supervisor, far_end.get());
  worker_ = child;
}

Reply Supervisor::await_reply() {
  const double tick = std::chrono::duration<double>(kHeartbeatInterval).count();
  // The first heartbeat starts the clock, so making a large input is no kernel's hang. It counts
  // ticks and not wall time, so neither is a suspended job.
  bool kernel_started = false;
  double silence = 0;
  while (true) {
    pollfd waiting{channel_.get(), POLLIN, 0};
    const int ready = poll(&waiting, 1, kHeartbeatInterval.count());
    check_for_interrupt();
    if (ready > 0) {
      const std::optional<Message> message = receive_message(channel_.get());
      if (!message) return {.outcome = Outcome::error(describe_death(retire_worker()))};
      if (!message->empty()) return decode_reply(*message);
      kernel_started = true;
      silence = 0;
    } else if (ready == 0 && kernel_started) {
      silence += tick;
    }
    if (silence > timeout_ + tick) {
      const std::string reason =
          fmt::format("hung: a call ran past the --timeout of {} s", timeout_);
      return {.outcome = Outcome::error(reason), .retire_worker = true, .timed_out = true};
    }
  }
}

}  // namespace ulpgate
