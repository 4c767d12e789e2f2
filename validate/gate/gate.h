// Runs kernels on guarded buffers and judges what they leave. `run`, `check` and `eval` all come
// through here.
#pragma once

#include <functional>

#include "core/device.h"
#include "core/variant_registry.h"
#include "validate/gate/guarded_buffer.h"
#include "validate/gate/task.h"
#include "validate/gate/verdict.h"

namespace ulpgate {

// How many elements past an aligned address each buffer starts.
struct Skew {
  std::array<std::size_t, detail::kMostBuffers> inputs{};
  std::array<std::size_t, detail::kMostBuffers> outputs{};
};

class Gate {
 public:
  // `heartbeat` is called before and after each stretch of a kernel's calls.
  explicit Gate(
      Device& device, std::function<void()> heartbeat = [] {});

  // Puts the task's inputs on the device. The task must outlive its use here.
  void load(const Task& task, const Skew& skew = {});
  // Chooses what `call` runs, and frees the scratch memory of the kernel before.
  void select(const Kernel& kernel, const Mode& mode);

  // Overwrites the outputs and the scratch. Successive calls use different bytes, so that an
  // unwritten element cannot be right by chance twice running.
  void poison();
  Elapsed call(Pace pace);
  // Judges the outputs, and all that happened since `select`.
  Verdict verdict();
  // poison, call and verdict.
  Verdict attempt();

  // Runs the FTZ canary. The next verdict fails if it dies.
  void run_canary();

  // Runs a loop that is no kernel on the same buffers.
  Elapsed call_unjudged(const detail::ErasedKernel& loop, const Mode& mode, Pace pace);

  [[nodiscard]] std::vector<Array> outputs() const;

 private:
  [[nodiscard]] detail::Call call_on_buffers(const Mode& mode) const;
  void note(const std::optional<std::string>& damage);
  void note_mode(bool held);
  void inspect_input(const GuardedBuffer& buffer, Operand before);

  Device* device_;
  std::function<void()> heartbeat_;
  std::vector<GuardedBuffer> inputs_;
  std::vector<GuardedBuffer> outputs_;
  GuardedBuffer scratch_;
  const Task* task_ = nullptr;
  const Kernel* kernel_ = nullptr;
  Mode mode_;
  std::byte poison_{0x5a};
  bool has_unjudged_calls_ = false;
  // The first thing that the selected kernel did wrong outside its outputs.
  std::optional<std::string> damage_;
};

}  // namespace ulpgate
