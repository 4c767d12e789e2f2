#include "bench/exec/activity_board.h"

#include <sys/shm.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace ulpgate {
namespace {

Activities* attach_board(int id) {
  void* const start = id < 0 ? nullptr : shmat(id, nullptr, 0);
  if (id < 0 || reinterpret_cast<std::intptr_t>(start) == -1) {
    throw std::system_error(errno, std::generic_category(), "cannot share memory with a worker");
  }
  return static_cast<Activities*>(start);
}

}  // namespace

// System V's memory, since `ulimit -f` would count any other kind as a file.
ActivityBoard::ActivityBoard()
    : id_(shmget(IPC_PRIVATE, sizeof(Activities), 0600)),
      activities_(attach_board(id_)),
      stays_(activities_->threads.size()) {
  // It goes when the last process leaves it, and until then Linux lets others join.
  shmctl(id_, IPC_RMID, nullptr);
}

ActivityBoard::~ActivityBoard() { shmdt(activities_); }

void ActivityBoard::record_on(int id) { record_activities_in(*attach_board(id)); }

std::optional<Doing> ActivityBoard::tick(double seconds, double limit) {
  for (std::size_t i = 0; i < stays_.size(); ++i) {
    const Doing doing = activities_->threads[i].doing;
    const std::uint32_t entries = activities_->threads[i].entries;
    const bool has_stayed = is_users_code(doing) && entries == stays_[i].entries;
    stays_[i] = {entries, has_stayed ? stays_[i].seconds + seconds : 0};
    if (stays_[i].seconds > limit) return doing;
  }
  return std::nullopt;
}

Doing ActivityBoard::doing() const {
  Doing most = Doing::own_work;
  for (const Activities::Thread& thread : activities_->threads) {
    most = std::max(most, thread.doing.load());
  }
  return most;
}

}  // namespace ulpgate
