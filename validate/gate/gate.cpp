#include "validate/gate/gate.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

namespace ulpgate {
namespace {

using Slot = GuardedBuffer::Slot;

// Messages call them the input, the second input, and so on.
void keep_buffers(std::vector<GuardedBuffer>& buffers, std::size_t count, Device& device,
                  const std::string& noun) {
  constexpr std::array<const char*, detail::kMostBuffers> kPlaces{"", "second ", "third ",
                                                                  "fourth "};
  while (buffers.size() > count) buffers.pop_back();
  while (buffers.size() < count) buffers.emplace_back(device, kPlaces.at(buffers.size()) + noun);
}

// All that one call of a batch takes.
std::size_t room_for(const Task& task, std::size_t scratch_bytes, std::size_t between) {
  std::size_t bytes = sizeof(detail::Call) + scratch_bytes;
  for (const Operand& operand : task.operands()) {
    bytes += GuardedBuffer::stride_of(operand.values.bytes().size(), between);
  }
  for (const Extent& output : task.outputs()) {
    bytes += GuardedBuffer::stride_of(output.bytes(), between);
  }
  return bytes;
}

// A line that starts `offset` bytes into an array, and may stick out at either end.
bool agrees(std::span<const std::byte> line, std::ptrdiff_t offset,
            std::span<const std::byte> array) {
  line = line.subspan(static_cast<std::size_t>(std::max<std::ptrdiff_t>(-offset, 0)));
  array = array.subspan(static_cast<std::size_t>(std::max<std::ptrdiff_t>(offset, 0)));
  const std::size_t shared = std::min(line.size(), array.size());
  return same_bytes(line.first(shared), array.first(shared));
}

}  // namespace

Gate::Gate(Device& device)
    : device_(&device),
      scratch_(device, "scratch memory"),
      random_(
          static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count())) {
}

void Gate::load(const Task& task, const Skew& skew) { load_apart(std::array{Trial{&task, skew}}); }

void Gate::load(const std::vector<const Task*>& batch) {
  std::vector<Trial> trials;
  trials.reserve(batch.size());
  for (const Task* task : batch) trials.push_back({task});
  load(trials, GuardedBuffer::kNarrowGuardBytes);
}

void Gate::load_apart(std::span<const Trial> batch) { load(batch, GuardedBuffer::kGuardBytes); }

void Gate::load(std::span<const Trial> batch, std::size_t between) {
  tasks_.clear();
  for (const Trial& trial : batch) tasks_.push_back(trial.task);
  between_ = between;
  inputs_are_written_ = false;
  keep_buffers(inputs_, tasks_.front()->operands().size(), *device_, "input");
  keep_buffers(outputs_, tasks_.front()->outputs().size(), *device_, "output");
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    inputs_[i].lay_out(batch.size(), between, [&batch, i](std::size_t slot) {
      const ArrayView values = batch[slot].task->operands()[i].values;
      return Slot{values.bytes().size(), batch[slot].skew.inputs[i] * size_of(values.dtype())};
    });
  }
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    outputs_[i].lay_out(batch.size(), between, [&batch, i](std::size_t slot) {
      const Extent& output = batch[slot].task->outputs()[i];
      return Slot{output.bytes(), batch[slot].skew.outputs[i] * size_of(output.type)};
    });
  }
}

void Gate::select(const Kernel& kernel, const Mode& mode) {
  kernel_ = &kernel;
  mode_ = mode;
  damage_.reset();
  greatest_error_.reset();
  scratch_.release();
}

void Gate::run_canary() {
  note_mode(device_->proves(mode_));
  if (!kernel_->guest) return;
  run_users_code(Doing::kernel, [&] { kernel_->guest->enter(mode_, device_->id()); });
}

Verdict Gate::attempt(Purpose purpose, const OnRight& on_right) {
  lay_out_scratch();
  return verdict(call(kernel_->call, purpose, Doing::kernel), on_right);
}

Elapsed Gate::call_unjudged(const detail::ErasedKernel& loop, Purpose purpose) {
  scratch_.lay_out(tasks_.size(), between_, [](std::size_t) { return Slot{}; });
  return call(loop, purpose, Doing::own_work);
}

std::size_t Gate::longest_batch(const Task& task, std::size_t scratch_bytes) const {
  return device_->longest_batch(room_for(task, scratch_bytes, GuardedBuffer::kNarrowGuardBytes));
}

// On the CPU one, since only a lone buffer has inaccessible memory beyond its zones.
std::size_t Gate::longest_check(std::span<const Trial> trials) const {
  constexpr std::size_t kMostCalls = 512;
  constexpr std::size_t kMostBytes = std::size_t{32} << 20;
  const bool in_batches = device_->is_remote() && !kernel_->guest;
  std::size_t count = std::min(trials.size(), in_batches ? kMostCalls : 1);
  for (; count > 1; count /= 2) {
    const Task& last = *trials[count - 1].task;
    const std::size_t scratch = kernel_->scratch_bytes(last.problem(), mode_.threads);
    if (count * room_for(last, scratch, GuardedBuffer::kGuardBytes) <= kMostBytes) break;
  }
  return count;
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

// A library may question the device to find a size, so it is asked once for each shape.
void Gate::lay_out_scratch() {
  Slot last;
  scratch_.lay_out(tasks_.size(), between_, [&](std::size_t slot) {
    const Problem& problem = tasks_[slot]->problem();
    const Problem& before = tasks_[slot == 0 ? 0 : slot - 1]->problem();
    if (slot == 0 || problem.n != before.n || problem.settings != before.settings) {
      last.size = kernel_->scratch_bytes(problem, mode_.threads);
    }
    return last;
  });
}

void Gate::poison(bool with_inputs) {
  // It alternates, so that an unwritten element cannot be right by chance twice running.
  poison_ = ~poison_;
  // Different in each buffer, or copying one's guard over another's would pass.
  auto next_poison = [this, place = 0]() mutable {
    return poison_ ^ static_cast<std::byte>(0x0b * place++);
  };
  for (GuardedBuffer& output : outputs_) output.fill(next_poison());
  scratch_.fill(next_poison());
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    if (with_inputs) {
      inputs_[i].write(next_poison(), [this, i](std::size_t slot) {
        return tasks_[slot]->operands()[i].values.bytes();
      });
    } else {
      inputs_[i].set_guards(next_poison());
    }
  }
}

// A thread that goes on writing could keep ahead of a judge that reads from the front. So the last
// line is watched, and one from each stretch before it: all the lines of a short output.
void Gate::watch(std::span<const std::byte> bytes, std::size_t output) {
  const std::size_t skew = reinterpret_cast<std::uintptr_t>(bytes.data()) % kWatchedBytes;
  const std::size_t lines = (skew + bytes.size() + kWatchedBytes - 1) / kWatchedBytes;
  const std::size_t count = std::min(lines, kMostWatched / outputs_.size());
  for (std::size_t k = count; k-- > 0;) {
    const std::size_t line =
        k + 1 == count ? lines - 1 : (k * (lines - 1) + random_.below(lines - 1)) / (count - 1);
    watched_.lines.push_back(bytes.data() - skew + (count == lines ? k : line) * kWatchedBytes);
    watched_.outputs.push_back(output);
  }
}

// Where a returned output lies is known only now.
Lines Gate::watched_at_the_stop() {
  if (const Returned* returned = kernel_->guest->returned()) {
    watched_.lines.clear();
    watched_.outputs.clear();
    for (std::size_t i = 0; i < outputs_.size(); ++i) watch(returned->arrays[i].bytes, i);
  }
  return watched_.lines;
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
  watched_.lines.clear();
  watched_.outputs.clear();
  for (std::size_t i = 0; i < outputs_.size(); ++i) watch(outputs_[i].all_slots(), i);
  Batch batch{calls_, tasks_.front()->problem().n, doing, [this] { return Lines(watched_.lines); }};
  if (doing == Doing::kernel && kernel_->guest) {
    batch.guest = kernel_->guest.get();
    batch.watched = [this] { return watched_at_the_stop(); };
  }
  if (purpose == Purpose::check) {
    poison(!std::exchange(inputs_are_written_, true));
    return device_->run(kernel, batch, mode_);
  }
  Staging staging{.poison = [this] { poison(false); }, .rehearsal = calls_.front()};
  staging.rehearsal.parameters = earlier.parameters;
  for (const Task* task : tasks_) {
    Inputs& sources = staging.sources.emplace_back();
    for (std::size_t i = 0; i < inputs_.size(); ++i)
      sources[i] = task->operands()[i].values.bytes();
  }
  batch.staging = &staging;
  return device_->run(kernel, batch, mode_);
}

Verdict Gate::verdict(Elapsed elapsed, const OnRight& on_right) {
  note_mode(elapsed.mode_held);
  std::vector<GuardedBuffer::Inspection> inspections;
  inspections.reserve(outputs_.size());
  for (const GuardedBuffer& output : outputs_)
    note(inspections.emplace_back(output.inspect()).damage());
  note(scratch_.damage());
  for (std::size_t i = 0; i < inputs_.size(); ++i) inspect_input(i);
  const Returned* returned = kernel_->guest ? kernel_->guest->returned() : nullptr;
  if (returned != nullptr && !returned->fault.empty()) {
    Verdict refusal;
    refusal.failed = {Findings{}, returned->fault};
    return refusal;
  }

  Verdict verdict;
  Findings all;
  for (std::size_t slot = 0; slot < tasks_.size() && !verdict.failed; ++slot) {
    const Task& task = *tasks_[slot];
    Views written;
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      written.push_back(returned != nullptr
                            ? take_returned(returned->arrays[i], i)
                            : ArrayView(task.outputs()[i].type, inspections[i].contents(slot)));
    }
    const Findings findings = judge(task, written);
    all.add(findings);
    const auto& first = findings.first;
    if (!first && on_right) on_right(written);
    if (!first) continue;
    verdict = {.failed = Failed{findings, "", task.wrong_element(findings)}, .call = slot};
    verdict.failed->counterexample->unwritten =
        returned == nullptr &&
        outputs_[first->output].is_untouched(written[first->output].slice(first->index, 1).bytes());
  }

  // After the judging, so that what was judged right cannot have been written after the clock.
  for (std::size_t k = 0; k < watched_.lines.size(); ++k) {
    const auto at_the_stop = std::span(elapsed.watched).subspan(k * kWatchedBytes, kWatchedBytes);
    const std::byte* const line = watched_.lines[k];
    const std::size_t output = watched_.outputs[k];
    const bool is_unchanged =
        returned != nullptr
            ? agrees(at_the_stop, line - returned->arrays[output].bytes.data(), fetched_[output])
            : same_bytes(at_the_stop, inspections[output].line(line));
    if (!is_unchanged) note("went on writing its output after its call had returned");
  }
  if (!damage_ && !verdict.failed) return {.passed = Passed(std::move(all), std::move(elapsed))};
  if (!verdict.failed) verdict.failed = {all};
  verdict.failed->damage = damage_.value_or("");
  return verdict;
}

// Where the kernel may have broken the bound that it states, that bound's own judge decides. A
// caveat says already that it breaks any.
Findings Gate::judge(const Task& task, const Views& written) {
  Findings findings = task.judge(written, mode_.ftz);
  greatest_error_ = std::max(greatest_error_, findings.max_err_ulp);
  const std::optional<double> stated = kernel_->options.ulps;
  constexpr double kEstimateOfError = 0.999;
  if (!stated || !kernel_->caveat_in(mode_.ftz).empty() ||
      findings.max_err_ulp < *stated * kEstimateOfError)
    return findings;
  const Task as_stated(operation_named(kernel_->op),
                       {kernel_->as_stated(task.problem()).value(), task.instance().inputs});
  Findings by_its_own = as_stated.judge(written, mode_.ftz);
  if (!by_its_own.first) return findings;
  note(fmt::format("broke the bound of {} ulps that it states", *stated));
  return by_its_own;
}

ArrayView Gate::take_returned(const ReturnedArray& returned, std::size_t output) {
  fetched_[output] = device_->fetch(returned.bytes);
  if (device_->is_remote() && output + 1 < outputs_.size()) {
    // The next fetch takes its place.
    kept_[output] = Array::copy_of({returned.dtype, fetched_[output]});
    fetched_[output] = kept_[output].bytes;
  }
  const ArrayView view(returned.dtype, fetched_[output]);
  const Dtype wanted = tasks_.front()->outputs()[output].type;
  if (returned.dtype == wanted) return view;
  indices_ = as_indices(view, wanted);
  return indices_.view();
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
