#include "bench/exec/supervisor.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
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

[[noreturn]] void become_worker(const Launcher& launcher, pid_t supervisor, int channel) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != supervisor) _exit(1);
  // These reach the whole process group. A worker that died of one would look like a crash.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_IGN);
  dup2(channel, kWorkerChannel);
  fcntl(kWorkerChannel, F_SETFD, 0);
  // What a kernel prints must not mix with results.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  launcher.serve();
  _exit(0);
}

std::string describe_death(int status) {
  if (!WIFSIGNALED(status)) {
    return fmt::format("the worker exited with status {}", WEXITSTATUS(status));
  }
  return fmt::format("the worker died of signal {} ({})", WTERMSIG(status),
                     strsignal(WTERMSIG(status)));
}

bool died_of(int signal, int status) { return WIFSIGNALED(status) && WTERMSIG(status) == signal; }

rlimit cpu_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_CPU, &limit);
  return limit;
}

double seconds_in(timeval time) {
  return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
}

}  // namespace

// The limit goes by a coarser clock than the one that is reported.
bool Supervisor::Death::is_of_cpu_limit() const {
  return (died_of(SIGXCPU, status) || died_of(SIGKILL, status)) &&
         cpu_seconds >= 0.8 * static_cast<double>(cpu_limit().rlim_cur);
}

Reply Supervisor::ask(const Request& request) {
  check_for_interrupt();
  const Case& c = request.subject;
  // A GPU's mode is in its code.
  const bool sets_mode = c.kernel != nullptr && c.on_cpu();
  if (sets_mode && worker_mode_.value_or(c.mode.ftz) != c.mode.ftz) retire_worker();
  const bool is_guest = c.kernel != nullptr && c.kernel->guest != nullptr;
  const Tenant tenant = is_guest ? Tenant{c.kernel, c.mode.threads, c.gpu} : Tenant{};
  if (std::exchange(tenant_, tenant) != tenant) retire_worker();

  const bool is_fresh = worker_ == 0;
  std::optional<Reply> reply = exchange(request);
  // Earlier cases have had some of the time.
  if (!reply && !is_fresh) reply = exchange(request);
  if (!reply) {
    return {Outcome::skipped(fmt::format(
        "it needs more than the {} s of CPU time that ulimit -t allows", cpu_limit().rlim_cur))};
  }
  worker_is_idle_ = !reply->retire_worker;
  if (sets_mode) worker_mode_ = c.mode.ftz;
  if (reply->retire_worker) retire_worker();
  if (!reply->usage_error.empty()) throw UsageError("{}", reply->usage_error);
  return std::move(*reply);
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

Supervisor::Death Supervisor::end_worker() {
  worker_mode_.reset();
  if (worker_ == 0) return {};
  // A worker that can is let go by itself, so that a sanitizer that watches it gets to report.
  if (worker_is_idle_ && shutdown(channel_.get(), SHUT_WR) == 0) {
    constexpr int kPatienceMs = 10'000;
    pollfd gone{channel_.get(), POLLIN, 0};
    poll(&gone, 1, kPatienceMs);
  }
  kill(worker_, SIGKILL);
  int status = 0;
  rusage usage{};
  wait4(std::exchange(worker_, 0), &status, 0, &usage);
  channel_ = Descriptor();
  return {status, seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime)};
}

void Supervisor::start_worker() {
  board_.emplace();
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  }
  channel_ = Descriptor(ends[0]);
  const Descriptor far_end(ends[1]);
  const pid_t supervisor = getpid();
  const pid_t child = launcher_.fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  if (child == 0) become_worker(launcher_, supervisor, far_end.get());
  worker_ = child;
  const std::string board = std::to_string(board_->id());
  send_message(channel_.get(), {board.begin(), board.end()});
}

std::optional<Reply> Supervisor::exchange(const Request& request) {
  if (worker_ == 0) start_worker();
  // If the worker is gone, waiting for its reply finds out why.
  send_message(channel_.get(), encode(request));
  worker_is_idle_ = false;
  while (true) {
    // Ticks are counted and not wall time, so a suspended job is no hang.
    constexpr int kTickMs = 50;
    pollfd waiting{channel_.get(), POLLIN, 0};
    const int ready = poll(&waiting, 1, kTickMs);
    check_for_interrupt();
    if (ready > 0) break;
    if (const std::optional<Doing> hung = board_->tick(ready == 0 ? kTickMs / 1e3 : 0, timeout_)) {
      const std::string reason =
          fmt::format("hung{}: a call ran past the --timeout of {} s", place_of(*hung), timeout_);
      return Reply{.outcome = Outcome::error(reason), .retire_worker = true, .timed_out = true};
    }
  }
  if (const auto message = receive_message(channel_.get())) return decode_reply(*message);
  const Death death = end_worker();
  if (death.is_of_cpu_limit()) return std::nullopt;
  return Reply{.outcome = blame(death), .retire_worker = true};
}

Outcome Supervisor::blame(const Death& death) const {
  const Doing doing = board_->doing();
  const std::string how = describe_death(death.status);
  if (doing == Doing::starting_threads) return Outcome::skipped("cannot start threads: " + how);
  if (died_of(SIGKILL, death.status)) {
    if (is_users_code(doing)) return Outcome::killed();
    return Outcome::skipped(how + " in ulpgate's own work, perhaps for want of memory");
  }
  // Also between calls, where a stray thread or a stray write of the kernel's strikes.
  return Outcome::error(fmt::format("crashed{}: {}", place_of(doing), how));
}

}  // namespace ulpgate
