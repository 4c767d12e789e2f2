#include "validate/gate/gate.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpgate {

Gate::Gate(Device& device, std::function<void()> heartbeat)
    : device_(&device),
      heartbeat_(std::move(heartbeat)),
      x_(device, "input"),
      out_(device, "output"),
      scratch_(device, "scratch memory") {}

void Gate::load(const Task& task, Skew skew) {
  task_ = &task;
  x_.resize(task.x().bytes().size(), skew.x * size_of(task.x().dtype()));
  x_.write(task.x().bytes());
  out_.resize(task.output_bytes(), skew.out * size_of(task.output_type()));
  guards_set_ = false;
}

void Gate::select(const Kernel& kernel, Mode mode) {
  kernel_ = &kernel;
  mode_ = mode;
  mode_held_ = true;
  guards_set_ = false;
  scratch_.release();
}

void Gate::poison() {
  // Damage that is there stays to be found; otherwise the guards change along with the poison, or
  // a stray write of the guard's own byte would pass.
  const bool renew_guards = !guards_set_ || (!x_.damage() && !out_.damage() && !scratch_.damage());
  scratch_.resize(kernel_->scratch_bytes(task_->problem().n, mode_.threads));
  poison_ = ~poison_;
  out_.fill(poison_);
  scratch_.fill(poison_);
  if (!renew_guards) return;
  // Different in each buffer, or copying one's guard over another's would pass.
  x_.set_guards(poison_ ^ std::byte{0x11});
  out_.set_guards(poison_ ^ std::byte{0x22});
  scratch_.set_guards(poison_ ^ std::byte{0x44});
  guards_set_ = true;
}

double Gate::call(std::uint64_t repeats) {
  detail::Call call = call_on_buffers(mode_);
  call.context.scratch = scratch_.bytes();
  heartbeat_();
  const Elapsed elapsed = device_->run(kernel_->call, call, mode_, repeats);
  heartbeat_();
  mode_held_ = mode_held_ && elapsed.mode_held;
  return elapsed.seconds;
}

double Gate::call_unjudged(const detail::ErasedKernel& loop, Mode mode, std::uint64_t repeats) {
  return device_->run(loop, call_on_buffers(mode), mode, repeats).seconds;
}

void Gate::run_canary() { mode_held_ = device_->proves(mode_) && mode_held_; }

Verdict Gate::attempt() {
  poison();
  call();
  return verdict();
}

Verdict Gate::verdict() {
  const std::optional<std::string> damaged = damage();
  const ArrayView out = output();
  Findings findings = task_->judge().judge(out, mode_.ftz);
  if (!damaged && findings.mismatches == 0) return {.passed = Passed(std::move(findings))};

  std::string detail = damaged.value_or("");
  if (findings.first) {
    detail += (damaged ? "; " : "") + describe_mismatch(findings, out);
    if (holds_poison(findings.first->index)) detail += "; that element was never written";
  }
  return {.failed = Failed{std::move(findings), std::move(detail), damaged.has_value()}};
}

detail::Call Gate::call_on_buffers(Mode mode) const {
  detail::Call call = task_->parameters();
  call.x = x_.bytes();
  call.out = out_.bytes();
  call.context.threads = mode.threads;
  return call;
}

std::optional<std::string> Gate::damage() const {
  if (!mode_held_) {
    return fmt::format("some of the work did not run in the floating-point mode of FTZ {}",
                       name_of(mode_.ftz));
  }
  for (const GuardedBuffer* buffer : {&out_, &scratch_, &x_}) {
    if (auto damage = buffer->damage()) return damage;
  }
  const ArrayView before = task_->x();
  const ArrayView after(before.dtype(), x_.read());
  if (same_bytes(before.bytes(), after.bytes())) return std::nullopt;
  std::size_t i = 0;
  while (before[i] == after[i]) ++i;
  return fmt::format("changed its input: {} became {}", element_text(before, i),
                     element_text(after, i));
}

bool Gate::holds_poison(std::size_t index) const {
  const std::size_t width = size_of(task_->output_type());
  const auto element = out_.read().subspan(index * width, width);
  return std::all_of(element.begin(), element.end(), [&](std::byte b) { return b == poison_; });
}

}  // namespace ulpgate
