#include "core/activity.h"

#include "core/usage_error.h"

namespace ulpgate {
namespace {

Activities*& recorded_activities() {
  static Activities unwatched;
  static Activities* activities = &unwatched;
  return activities;
}

Activities::Thread& activity_of_this_thread() {
  static std::atomic<std::size_t> seen = 0;
  thread_local const std::size_t number = seen++;
  auto& threads = recorded_activities()->threads;
  // The first thread lasts, and the others come and go.
  return threads[number == 0 ? 0 : 1 + number % (threads.size() - 1)];
}

}  // namespace

std::string place_of(Doing doing) {
  if (doing == Doing::scratch_bytes) return " in its scratch_bytes";
  if (doing == Doing::is_supported) return " in its is_supported";
  return doing == Doing::reference ? " in the operation's reference" : "";
}

void record_activities_in(Activities& activities) { recorded_activities() = &activities; }

Activity::Activity(Doing doing) : thread_(&activity_of_this_thread()) {
  constexpr auto kRelaxed = std::memory_order_relaxed;
  thread_->entries.store(thread_->entries.load(kRelaxed) + 1, kRelaxed);
  thread_->doing.store(doing, kRelaxed);
}

Activity::~Activity() { thread_->doing.store(Doing::own_work, std::memory_order_relaxed); }

void blame_users_code(Doing doing) {
  try {
    throw;
  } catch (const UsageError&) {
    throw;
  } catch (const Shortage&) {
    throw;
  } catch (const std::exception& error) {
    throw UsersFault(fmt::format("threw{}: {}", place_of(doing), error.what()));
  }
}

}  // namespace ulpgate
