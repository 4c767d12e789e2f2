#include "validate/gate/gate.h"

#include <fmt/format.h>

#include <algorithm>

namespace ulpgate {
namespace {

// Messages call them the input, the second input, and so on.
void keep_buffers(std::vector<GuardedBuffer>& buffers, std::size_t count, Device& device,
                  const std::string& noun) {
  constexpr std::array<const char*, detail::kMostBuffers> kPlaces{"", "second ", "third ",
                                                                  "fourth "};
  while (buffers.size() > count) buffers.pop_back();
  while (buffers.size() < count) buffers.emplace_back(device, kPlaces.at(buffers.size()) + noun);
}

}  // namespace

Gate::Gate(Device& device, std::function<void()> heartbeat)
    : device_(&device), heartbeat_(std::move(heartbeat)), scratch_(device, "scratch memory") {}

void Gate::load(const Task& task, const Skew& skew) {
  task_ = &task;
  keep_buffers(inputs_, task.operands().size(), *device_, "input");
  keep_buffers(outputs_, task.outputs().size(), *device_, "output");
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const ArrayView values = task.operands()[i].values;
    inputs_[i].resize(values.bytes().size(), skew.inputs[i] * size_of(values.dtype()));
    inputs_[i].write(values.bytes());
  }
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    const Extent& output = task.outputs()[i];
    outputs_[i].resize(output.bytes(), skew.outputs[i] * size_of(output.type));
  }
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
    for (const GuardedBuffer& output : outputs_) note(output.damage());
    note(scratch_.damage());
    for (const GuardedBuffer& input : inputs_) note(input.damage());
  }
  has_unjudged_calls_ = false;
  scratch_.resize(kernel_->scratch_bytes(task_->problem(), mode_.threads));
  poison_ = ~poison_;
  // Different in each buffer, or copying one's guard over another's would pass.
  auto next_poison = [this, place = 0]() mutable {
    return poison_ ^ static_cast<std::byte>(0x0b * place++);
  };
  for (GuardedBuffer& output : outputs_) output.fill(next_poison());
  scratch_.fill(next_poison());
  for (GuardedBuffer& input : inputs_) input.set_guards(next_poison());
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
  Views written;
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    const GuardedBuffer::Inspection inspection = outputs_[i].inspect();
    note(inspection.damage);
    written.emplace_back(task_->outputs()[i].type, inspection.contents);
  }
  note(scratch_.damage());
  for (std::size_t i = 0; i < inputs_.size(); ++i) inspect_input(inputs_[i], task_->operands()[i]);

  Findings findings = task_->judge(written, mode_.ftz);
  if (!damage_ && findings.mismatches == 0) return {.passed = Passed(std::move(findings))};

  Failed failed{findings, damage_.value_or("")};
  if (const auto& first = findings.first) {
    failed.counterexample = task_->wrong_element(findings);
    failed.counterexample->unwritten =
        outputs_[first->output].is_untouched(written[first->output].slice(first->index, 1).bytes());
  }
  return {.failed = std::move(failed)};
}

std::vector<Array> Gate::outputs() const {
  std::vector<Array> arrays;
  arrays.reserve(outputs_.size());
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    arrays.push_back(Array::copy_of({task_->outputs()[i].type, outputs_[i].inspect().contents}));
  }
  return arrays;
}

detail::Call Gate::call_on_buffers(const Mode& mode) const {
  detail::Call call{.context = {.threads = mode.threads}};
  for (std::size_t i = 0; i < inputs_.size(); ++i) call.inputs[i] = inputs_[i].bytes();
  for (std::size_t i = 0; i < outputs_.size(); ++i) call.outputs[i] = outputs_[i].bytes();
  std::copy(task_->arguments().begin(), task_->arguments().end(), call.parameters.begin());
  return call;
}

void Gate::note(const std::optional<std::string>& damage) {
  if (!damage_) damage_ = damage;
}

void Gate::note_mode(bool held) {
  if (held) return;
  note("some of the work did not run in the floating-point mode of FTZ " + name_of(mode_.ftz));
}

void Gate::inspect_input(const GuardedBuffer& buffer, Operand before) {
  const GuardedBuffer::Inspection inspection = buffer.inspect();
  note(inspection.damage);
  const ArrayView after(before.values.dtype(), inspection.contents);
  if (same_bytes(before.values.bytes(), after.bytes())) return;
  std::size_t i = 0;
  while (same_bytes(before.values.slice(i, 1).bytes(), after.slice(i, 1).bytes())) ++i;
  note(fmt::format("changed its input: {} became {}", element_text(before, i),
                   element_text({before.name, after}, i)));
}

}  // namespace ulpgate
