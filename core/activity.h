// What a worker's threads are doing, kept where the supervisor can see it even after a crash. It
// decides what a time-out applies to, and who is to blame.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace ulpgate {

enum class Doing : std::uint8_t {
  own_work,
  starting_threads,
  // The rest is the user's code.
  kernel,
  scratch_bytes,
  is_supported,
  reference,
};

constexpr bool is_users_code(Doing doing) { return doing >= Doing::kernel; }

// Empty for a kernel, which is what a fault is taken to be about. Otherwise like " in its
// scratch_bytes".
std::string place_of(Doing doing);

struct Activities {
  // A line for each thread, since a reference is entered for every element.
  struct alignas(64) Thread {
    std::atomic<Doing> doing{};
    std::atomic<std::uint32_t> entries{};
  };
  std::array<Thread, 1024> threads{};
};

// From now on, activities are recorded there.
void record_activities_in(Activities& activities);

class Activity {
 public:
  explicit Activity(Doing doing);
  ~Activity();
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;

 private:
  Activities::Thread* thread_;
};

// The user's code threw. The message is a row's reason.
class UsersFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The machine lacks something that ulpgate needs. The message is a row's reason.
class Shortage : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws the exception that is being handled as a UsersFault.
[[noreturn]] void blame_users_code(Doing doing);

template <class Code>
auto run_users_code(Doing doing, const Code& code) {
  const Activity activity(doing);
  try {
    return code();
  } catch (const std::exception&) {
    blame_users_code(doing);
  }
}

}  // namespace ulpgate
