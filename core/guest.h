// A kernel that lives in an interpreter. Its operands must be made before the clock starts, and it
// may return its output in memory of its own.
#pragma once

#include "core/device.h"

namespace ulpgate {

struct ReturnedArray {
  // The output's own, or any integer type for indices.
  Dtype dtype = Dtype::f32;
  // On the kernel's device.
  std::span<const std::byte> bytes{};
};

struct Returned {
  // One for each output.
  std::array<ReturnedArray, detail::kMostBuffers> arrays{};
  // Why it cannot be the output: its type, its shape or its place.
  std::string fault{};
};

// It has a worker to itself, gets one call at a time, and is only ever called from one thread.
class Guest {
 public:
  virtual ~Guest() = default;

  // The first time, loads the code and sets its framework to the mode. Throws a Shortage if that
  // cannot be done or proved.
  virtual void enter(const Mode& mode, DeviceId device) = 0;
  // Readies the call that the kernel makes next. The inputs need not hold their values yet.
  virtual void prepare(const detail::Call& call) = 0;
  // Of the last call, until the next is prepared; null if the kernel fills the output that it is
  // given. This runs none of the interpreter's code, so none can run after the clock has stopped.
  [[nodiscard]] virtual const Returned* returned() const = 0;

  // For its rows: how it gives its output, and its framework's version.
  std::string remark{};
  std::string libraries{};
  // Of the repository that its code is in. Empty for a framework's own function.
  std::string commit{};
  // What selects it in the call that reproduces a failure.
  std::string arguments{};
  // On a GPU, whether it enqueues on the call's stream. If not, it waits for its own work.
  bool follows_stream = true;
};

}  // namespace ulpgate
