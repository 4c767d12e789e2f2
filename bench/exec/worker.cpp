#include "bench/exec/worker.h"

#include <fcntl.h>
#include <sys/prctl.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "bench/exec/activity_board.h"
#include "bench/exec/channel.h"
#include "bench/exec/workbench.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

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

Reply answer(const Request& request, Workbench& workbench) {
  const auto last_words = [](Outcome outcome) {
    return Reply{.outcome = std::move(outcome), .retire_worker = true};
  };
  try {
    if (request.subject.kernel != nullptr) return workbench.work_on(request);
    Reply reply;
    describe(DeviceKind::cpu, reply.devices);
    if (request.job == Job::describe_all) describe(DeviceKind::gpu, reply.devices);
    return reply;
  } catch (const UsageError& error) {
    return {.usage_error = error.what()};
  } catch (const UsersFault& fault) {
    return last_words(Outcome::error(fault.what()));
  } catch (const Shortage& shortage) {
    return last_words(Outcome::skipped(shortage.what()));
  } catch (const std::bad_alloc&) {
    workbench.clear();
    return last_words(Outcome::skipped("too little memory: ulpgate itself ran out"));
  } catch (const std::system_error& error) {
    return last_words(
        Outcome::skipped(fmt::format("the system refused ulpgate: {}", error.what())));
  } catch (const std::exception& error) {
    // A GPU reports a kernel's fault at whichever call comes next.
    return last_words(Outcome::error(fmt::format("threw: {}", error.what())));
  }
}

}  // namespace

int serve_supervisor() {
  // Or process lists would show "exe", the name that it was started by.
  prctl(PR_SET_NAME, program_invocation_short_name);
  fcntl(kWorkerChannel, F_SETFD, FD_CLOEXEC);
  const std::optional<Message> board = receive_message(kWorkerChannel);
  if (!board) return 0;
  ActivityBoard::record_on(std::stoi(std::string(board->begin(), board->end())));
  Workbench workbench(open_device);
  while (const std::optional<Message> request = receive_message(kWorkerChannel)) {
    const Reply reply = answer(decode_request(*request), workbench);
    // A worker may end by being killed, which would lose what a kernel has printed.
    std::fflush(nullptr);
    send_message(kWorkerChannel, encode(reply));
  }
  return 0;
}

}  // namespace ulpgate
