#include "validate/gate/gate.h"

#include <fmt/format.h>

#include <algorithm>

namespace ulpgate {

Gate::Gate(Device& device, std::function<void()> heartbeat)
    : device_(&device),
      heartbeat_(std::move(heartbeat)),
      x_(device, "input"),
      y_(device, "second input"),
      out_(device, "output"),
      scratch_(device, "scratch memory") {}

void Gate::load(const Task& task, Skew skew) {
  task_ = &task;
  x_.resize(task.x().bytes().size(), skew.x * size_of(task.x().dtype()));
  x_.write(task.x().bytes());
  if (has_y()) {
    y_.resize(task.y().bytes().size(), skew.y * size_of(task.y().dtype()));
    y_.write(task.y().bytes());
  }
  out_.resize(task.output_bytes(), skew.out * size_of(task.output_type()));
}

void Gate::select(const Kernel& kernel, const Mode& mode) {
  kernel_ = &kernel;
  mode_ = mode;
  damage_.reset();
  has_unjudged_calls_ = false;
  scratch_.release();
}

void Gate::poison() {
  // Renewing the guards must not wipe out what earlier calls did to them.
  if (has_unjudged_calls_) {
    for (const GuardedBuffer* buffer : {&out_, &scratch_, &x_}) note(buffer->damage());
    if (has_y()) note(y_.damage());
  }
  has_unjudged_calls_ = false;
  scratch_.resize(kernel_->scratch_bytes(task_->problem().n, mode_.threads));
  poison_ = ~poison_;
  // Different in each buffer, or copying one's guard over another's would pass.
  out_.fill(poison_);
  scratch_.fill(poison_ ^ std::byte{0x44});
  x_.set_guards(poison_ ^ std::byte{0x11});
  if (has_y()) y_.set_guards(poison_ ^ std::byte{0x22});
}

Elapsed Gate::call(Pace pace) {
  detail::Call call = call_on_buffers(mode_);
  call.context.scratch = scratch_.bytes();
  has_unjudged_calls_ = true;
  heartbeat_();
  const Elapsed elapsed = device_->run(kernel_->call, call, mode_, pace);
  heartbeat_();
  note_mode(elapsed.mode_held);
  return elapsed;
}

Elapsed Gate::call_unjudged(const detail::ErasedKernel& loop, const Mode& mode, Pace pace) {
  return device_->run(loop, call_on_buffers(mode), mode, pace);
}

void Gate::run_canary() { note_mode(device_->proves(mode_)); }

Verdict Gate::attempt() {
  poison();
  call({});
  return verdict();
}

Verdict Gate::verdict() {
  has_unjudged_calls_ = false;
  const GuardedBuffer::Inspection written = out_.inspect();
  note(written.damage);
  note(scratch_.damage());
  inspect_input(x_, task_->x(), 'x');
  if (has_y()) inspect_input(y_, task_->y(), 'y');

  const ArrayView out(task_->output_type(), written.contents);
  Findings findings = task_->judge().judge(out, mode_.ftz);
  if (!damage_ && findings.mismatches == 0) return {.passed = Passed(std::move(findings))};

  std::string detail = damage_.value_or("");
  if (findings.first) {
    detail += (damage_ ? "; " : "") + describe_mismatch(findings, out);
    if (holds_poison(out, findings.first->index)) detail += "; that element was never written";
  }
  return {.failed = Failed{std::move(findings), std::move(detail), damage_.has_value()}};
}

detail::Call Gate::call_on_buffers(const Mode& mode) const {
  detail::Call call = task_->parameters();
  call.x = x_.bytes();
  if (has_y()) call.y = y_.bytes();
  call.out = out_.bytes();
  call.context.threads = mode.threads;
  return call;
}

void Gate::note(const std::optional<std::string>& damage) {
  if (!damage_) damage_ = damage;
}

void Gate::note_mode(bool held) {
  if (held) return;
  note("some of the work did not run in the floating-point mode of FTZ " + name_of(mode_.ftz));
}

void Gate::inspect_input(const GuardedBuffer& buffer, ArrayView before, char name) {
  const GuardedBuffer::Inspection inspection = buffer.inspect();
  note(inspection.damage);
  const ArrayView after(before.dtype(), inspection.contents);
  if (same_bytes(before.bytes(), after.bytes())) return;
  std::size_t i = 0;
  while (same_bytes(before.slice(i, 1).bytes(), after.slice(i, 1).bytes())) ++i;
  note(fmt::format("changed its input: {} became {}", element_text(before, i, name),
                   element_text(after, i, name)));
}

bool Gate::holds_poison(ArrayView output, std::size_t index) const {
  const auto element = output.slice(index, 1).bytes();
  return std::all_of(element.begin(), element.end(), [&](std::byte b) { return b == poison_; });
}

}  // namespace ulpgate
