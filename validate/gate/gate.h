// Runs kernels on guarded buffers and judges what they leave. `run`, `check` and `eval` all come
// through here.
#pragma once

#include "core/guest.h"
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

struct Trial {
  const Task* task = nullptr;
  Skew skew{};
};

// Whether the calls' time is for the record. A kernel's first call is never a sample.
enum class Purpose : std::uint8_t { check, sample };

class Gate {
 public:
  explicit Gate(Device& device);

  // Chooses the input of the call. Tasks must outlive their use here.
  void load(const Task& task, const Skew& skew = {});
  // A batch to be timed: one task of the same shape for each call, packed closely.
  void load(const std::vector<const Task*>& batch);
  // A batch to be checked: any tasks of one operation, each guarded as it would be alone.
  void load_apart(std::span<const Trial> batch);
  // Chooses what `attempt` runs, and frees the scratch memory of the kernel before.
  void select(const Kernel& kernel, const Mode& mode);

  // Runs the FTZ canary, and loads a guest. The next verdict fails if the canary dies.
  void run_canary();

  // Poisons the outputs and the scratch, calls the kernel on each task, and judges all that has
  // happened since `select`. `on_right` is shown each call's outputs, if their elements are right.
  using OnRight = std::function<void(const Views&)>;
  Verdict attempt(Purpose purpose = Purpose::check, const OnRight& on_right = {});

  // Calls a loop that is no kernel, prepared in the same way.
  Elapsed call_unjudged(const detail::ErasedKernel& loop, Purpose purpose);

  // How many calls on tasks like this one a batch may have.
  [[nodiscard]] std::size_t longest_batch(const Task& task, std::size_t scratch_bytes) const;
  // How many of these, which grow in length, are best checked in one batch by the selected kernel.
  [[nodiscard]] std::size_t longest_check(std::span<const Trial> trials) const;

  // Those that the kernel was given to fill.
  [[nodiscard]] std::vector<Array> outputs() const;
  // In ulps, of all that has been judged since `select`.
  [[nodiscard]] std::optional<double> greatest_error() const { return greatest_error_; }

 private:
  struct Watched {
    std::vector<const std::byte*> lines{};
    // For each, the output that it is in.
    std::vector<std::size_t> outputs{};
  };

  void load(std::span<const Trial> batch, std::size_t between);
  void lay_out_scratch();
  void poison(bool with_inputs);
  void lay_out_calls();
  void watch(std::span<const std::byte> bytes, std::size_t output);
  Lines watched_at_the_stop();
  Elapsed call(const detail::ErasedKernel& kernel, Purpose purpose, Doing doing);
  Verdict verdict(Elapsed elapsed, const OnRight& on_right);
  Findings judge(const Task& task, const Views& written);
  ArrayView take_returned(const ReturnedArray& returned, std::size_t output);
  void note(const std::optional<std::string>& damage);
  void note_mode(bool held);
  void inspect_input(std::size_t input);

  Device* device_;
  std::vector<GuardedBuffer> inputs_;
  std::vector<GuardedBuffer> outputs_;
  GuardedBuffer scratch_;
  std::vector<const Task*> tasks_;
  std::size_t between_ = 0;
  bool inputs_are_written_ = false;
  const Kernel* kernel_ = nullptr;
  Mode mode_;
  std::byte poison_{0x5a};
  std::vector<detail::Call> calls_;
  Watched watched_;
  // What a guest's last call returned, on the host: as it is, and as indices of the output's type.
  std::array<std::span<const std::byte>, detail::kMostBuffers> fetched_{};
  std::array<Array, detail::kMostBuffers> kept_{};
  Array indices_;
  // Not from the seed, so that no kernel can know which lines are watched.
  Random random_;
  // The first thing that the selected kernel did wrong outside its outputs.
  std::optional<std::string> damage_;
  std::optional<double> greatest_error_;
};

}  // namespace ulpgate
