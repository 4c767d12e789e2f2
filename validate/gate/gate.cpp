#include "validate/gate/gate.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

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

Gate::Gate(Device& device)
    : device_(&device),
      scratch_(device, "scratch memory"),
      random_(
          static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count())) {
}

void Gate::load(std::vector<const Task*> batch, const Skew& skew) {
  tasks_ = std::move(batch);
  inputs_are_written_ = false;
  const Task& task = *tasks_.front();
  keep_buffers(inputs_, task.operands().size(), *device_, "input");
  keep_buffers(outputs_, task.outputs().size(), *device_, "output");
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const ArrayView values = task.operands()[i].values;
    inputs_[i].resize(values.bytes().size(), tasks_.size(),
                      skew.inputs[i] * size_of(values.dtype()));
  }
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    const Extent& output = task.outputs()[i];
    outputs_[i].resize(output.bytes(), tasks_.size(), skew.outputs[i] * size_of(output.type));
  }
}

void Gate::select(const Kernel& kernel, const Mode& mode) {
  kernel_ = &kernel;
  mode_ = mode;
  damage_.reset();
  scratch_.release();
}

void Gate::run_canary() { note_mode(device_->proves(mode_)); }

Verdict Gate::attempt(Purpose purpose) {
  scratch_.resize(kernel_->scratch_bytes(tasks_.front()->problem(), mode_.threads), tasks_.size());
  return verdict(call(kernel_->call, purpose, Doing::kernel));
}

Elapsed Gate::call_unjudged(const detail::ErasedKernel& loop, Purpose purpose) {
  scratch_.resize(0, tasks_.size());
  return call(loop, purpose, Doing::own_work);
}

std::size_t Gate::longest_batch(const Task& task, std::size_t scratch_bytes) const {
  std::size_t bytes = sizeof(detail::Call) + scratch_bytes;
  for (const Operand& operand : task.operands()) {
    bytes += GuardedBuffer::stride_of(operand.values.bytes().size());
  }
  for (const Extent& output : task.outputs()) bytes += GuardedBuffer::stride_of(output.bytes());
  return device_->longest_batch(bytes);
}

std::vector<Array> Gate::outputs() const {
  std::vector<Array> arrays;
  arrays.reserve(outputs_.size());
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    arrays.push_back(
        Array::copy_of({tasks_.front()->outputs()[i].type, outputs_[i].inspect().contents()}));
  }
  return arrays;
}

void Gate::poison() {
  // It alternates, so that an unwritten element cannot be right by chance twice running.
  poison_ = ~poison_;
  // Different in each buffer, or copying one's guard over another's would pass.
  auto next_poison = [this, place = 0]() mutable {
    return poison_ ^ static_cast<std::byte>(0x0b * place++);
  };
  for (GuardedBuffer& output : outputs_) output.fill(next_poison());
  scratch_.fill(next_poison());
  for (GuardedBuffer& input : inputs_) input.set_guards(next_poison());
}

void Gate::write_inputs() {
  if (std::exchange(inputs_are_written_, true)) return;
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    for (std::size_t slot = 0; slot < tasks_.size(); ++slot) {
      inputs_[i].write(slot, tasks_[slot]->operands()[i].values.bytes());
    }
  }
}

// A thread that goes on writing could keep ahead of a judge that reads from the front. So the last
// line is watched, and one from each stretch before it: all the lines of a short output.
void Gate::choose_watched_lines() {
  watched_.lines.clear();
  watched_.outputs.clear();
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    const std::span<const std::byte> all = outputs_[i].all_slots();
    const std::size_t skew = reinterpret_cast<std::uintptr_t>(all.data()) % kWatchedBytes;
    const std::size_t lines = (skew + all.size() + kWatchedBytes - 1) / kWatchedBytes;
    const std::size_t count = std::min(lines, kMostWatched / outputs_.size());
    for (std::size_t k = count; k-- > 0;) {
      const std::size_t line =
          k + 1 == count ? lines - 1 : (k * (lines - 1) + random_.below(lines - 1)) / (count - 1);
      watched_.lines.push_back(all.data() - skew + (count == lines ? k : line) * kWatchedBytes);
      watched_.outputs.push_back(i);
    }
  }
}

void Gate::lay_out_calls() {
  calls_.clear();
  for (std::size_t slot = 0; slot < tasks_.size(); ++slot) {
    detail::Call& call = calls_.emplace_back();
    call.context = {scratch_.bytes(slot), mode_.threads};
    for (std::size_t i = 0; i < inputs_.size(); ++i) call.inputs[i] = inputs_[i].bytes(slot);
    for (std::size_t i = 0; i < outputs_.size(); ++i) call.outputs[i] = outputs_[i].bytes(slot);
    const std::vector<double>& arguments = tasks_[slot]->arguments();
    std::copy(arguments.begin(), arguments.end(), call.parameters.begin());
  }
}

Elapsed Gate::call(const detail::ErasedKernel& kernel, Purpose purpose, Doing doing) {
  const detail::Call earlier = calls_.empty() ? detail::Call{} : calls_.front();
  lay_out_calls();
  choose_watched_lines();
  Batch batch{calls_, tasks_.front()->problem().n, doing, watched_.lines};
  if (purpose == Purpose::check) {
    poison();
    write_inputs();
    return device_->run(kernel, batch, mode_);
  }
  Staging staging{.poison = [this] { poison(); }, .rehearsal = calls_.front()};
  staging.rehearsal.parameters = earlier.parameters;
  for (const Task* task : tasks_) {
    Inputs& sources = staging.sources.emplace_back();
    for (std::size_t i = 0; i < inputs_.size(); ++i)
      sources[i] = task->operands()[i].values.bytes();
  }
  batch.staging = &staging;
  return device_->run(kernel, batch, mode_);
}

Verdict Gate::verdict(Elapsed elapsed) {
  note_mode(elapsed.mode_held);
  std::vector<GuardedBuffer::Inspection> inspections;
  inspections.reserve(outputs_.size());
  for (const GuardedBuffer& output : outputs_)
    note(inspections.emplace_back(output.inspect()).damage());
  note(scratch_.damage());
  for (std::size_t i = 0; i < inputs_.size(); ++i) inspect_input(i);

  Verdict verdict;
  Findings all;
  for (std::size_t slot = 0; slot < tasks_.size() && !verdict.failed; ++slot) {
    const Task& task = *tasks_[slot];
    Views written;
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      written.emplace_back(task.outputs()[i].type, inspections[i].contents(slot));
    }
    const Findings findings = task.judge(written, mode_.ftz);
    all.add(findings);
    const auto& first = findings.first;
    if (!first) continue;
    verdict = {.failed = Failed{findings, "", task.wrong_element(findings)}, .call = slot};
    verdict.failed->counterexample->unwritten =
        outputs_[first->output].is_untouched(written[first->output].slice(first->index, 1).bytes());
  }

  // After the judging, so that what was judged right cannot have been written after the clock.
  for (std::size_t k = 0; k < watched_.lines.size(); ++k) {
    const auto at_the_stop = std::span(elapsed.watched).subspan(k * kWatchedBytes, kWatchedBytes);
    if (same_bytes(at_the_stop, inspections[watched_.outputs[k]].line(watched_.lines[k]))) continue;
    note("went on writing its output after its call had returned");
  }
  if (!damage_ && !verdict.failed) return {.passed = Passed(std::move(all), std::move(elapsed))};
  if (!verdict.failed) verdict.failed = {all};
  verdict.failed->damage = damage_.value_or("");
  return verdict;
}

void Gate::note(const std::optional<std::string>& damage) {
  if (!damage_) damage_ = damage;
}

void Gate::note_mode(bool held) {
  if (held) return;
  note("some of the work did not run in the floating-point mode of FTZ " + name_of(mode_.ftz));
}

void Gate::inspect_input(std::size_t input) {
  const GuardedBuffer::Inspection inspection = inputs_[input].inspect();
  note(inspection.damage());
  for (std::size_t slot = 0; slot < tasks_.size(); ++slot) {
    const Operand before = tasks_[slot]->operands()[input];
    const ArrayView after(before.values.dtype(), inspection.contents(slot));
    if (same_bytes(before.values.bytes(), after.bytes())) continue;
    std::size_t i = 0;
    while (i + 1 < after.size() &&
           same_bytes(before.values.slice(i, 1).bytes(), after.slice(i, 1).bytes())) {
      ++i;
    }
    note(fmt::format("changed its input: {} became {}", element_text(before, i),
                     element_text({before.name, after}, i)));
  }
}

}  // namespace ulpgate
