#include "bench/exec/workbench.h"

#include "bench/exec/reproduce.h"
#include "bench/exec/same_bits.h"
#include "bench/exec/timed_calls.h"
#include "bench/input/array_file.h"
#include "core/host_memory.h"
#include "core/host_threads.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

Instance instance_of(const Operation& operation, const Request& request) {
  const Problem& problem = request.subject.problem;
  if (request.inputs) return {problem, *request.inputs};
  if (problem.path.empty()) return operation.generate_instance(problem);
  const ArrayFile file(problem.path);
  if (file.input_name() != problem.input) {
    throw UsageError("{} changed during the run", quote(problem.path));
  }
  Instance instance{problem};
  instance.inputs.push_back(file.read(problem.types.dtype));
  const Extents extents = operation.inputs_of(problem);
  for (std::size_t i = 1; i < extents.size(); ++i) {
    if (extents[i].type != problem.types.dtype || extents[i].length != problem.n) {
      Problem usual = problem;
      usual.input = operation.default_families.front();
      instance.inputs.push_back(operation.generate(usual, i));
      continue;
    }
    // A file is one array, so each element goes with those after it, and the last with the first.
    std::vector<std::byte>& bytes = instance.inputs.emplace_back(instance.inputs.front()).bytes;
    const std::size_t turn = problem.n == 0 ? 0 : i % problem.n * size_of(problem.types.dtype);
    std::rotate(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(turn), bytes.end());
  }
  return instance;
}

void require_bytes(std::string_view of, std::uint64_t needed, std::uint64_t available) {
  if (needed <= available) return;
  throw Shortage(fmt::format("too little {}: it needs {} MiB, and {} MiB are available", of,
                             with_commas((needed >> 20) + 1), with_commas(available >> 20)));
}

}  // namespace

Reply Workbench::work_on(const Request& request) {
  const Case& c = request.subject;
  if (request.job == Job::sweep) return sweep(request.sweep);
  device(c.device()).use_isa(c.mode.isa);
  if (!c.kernel->is_supported()) {
    return {.outcome = Outcome::skipped(
                "this machine lacks the instructions or the library that it needs")};
  }
  Reply reply = work_on_a_case(request);
  // The next kernel would be blamed for what these do, and slowed by them. The wrong elements that
  // a built-in variant warns of harm nothing, and a GPU's worker is slow to start.
  const bool may_have_done_harm =
      reply.outcome && reply.outcome->is_failure() &&
      (!c.kernel->options.is_built_in || reply.outcome->fails_the_gate(c));
  // A guest has the worker to itself, and may be slow to load.
  const std::vector<int> threads = c.kernel->guest ? std::vector<int>{} : thread_ids();
  reply.retire_worker =
      may_have_done_harm ||
      !std::includes(own_threads_.begin(), own_threads_.end(), threads.begin(), threads.end());
  return reply;
}

void Workbench::clear() {
  gate_.reset();
  task_.reset();
  corpus_.reset();
}

Device& Workbench::device(DeviceId id) {
  std::unique_ptr<Device>& opened = devices_[id];
  if (!opened) opened = open_(id);
  return *opened;
}

Reply Workbench::sweep(const Sweep& sweep) {
  clear();
  Reply reply{.tallies = run_sweep(sweep, open_)};
  for (const Tally& tally : reply.tallies) reply.retire_worker |= !tally.damage.empty();
  return reply;
}

Reply Workbench::work_on_a_case(const Request& request) {
  const Case& c = request.subject;
  const bool has_own_input = request.job != Job::conform && request.job != Job::conform_at_length;
  if (has_own_input || (corpus_ && corpus_->kind() != kind_of(c.problem))) corpus_.reset();
  if (!has_own_input || gate_problem_ != c.problem) task_.reset();
  if (!task_ || gate_device_ != c.device()) gate_.reset();
  gate_problem_ = c.problem;
  gate_device_ = c.device();
  if (gate_) gate_->select(*c.kernel, c.mode);
  if (request.job != Job::conform) require_memory(request);
  if (!gate_) gate_.emplace(device(c.device())).select(*c.kernel, c.mode);
  gate_->run_canary();
  own_threads_ = thread_ids();

  if (request.job == Job::conform) return conform(c);
  if (request.job == Job::conform_at_length) {
    const auto failed = try_kernel_at_length(*gate_, *c.kernel, c.mode, c.problem);
    return failed ? Reply{Outcome::mismatch(*failed)} : Reply{};
  }
  if (!task_) {
    const Operation& operation = operation_named(c.problem.op);
    task_.emplace(operation, instance_of(operation, request),
                  request.job == Job::time ? Use::seldom : Use::often);
  }
  return request.job == Job::time ? time(request) : gate_only(request);
}

void Workbench::require_memory(const Request& request) {
  const Case& c = request.subject;
  const Operation& operation = operation_named(c.problem.op);
  const std::uint64_t input = bytes_of(operation.inputs_of(c.problem));
  const std::uint64_t output = bytes_of(operation.outputs_of(c.problem));
  // Timing has the problem's own input, and a new one beside it.
  const std::uint64_t tasks = (task_ ? 0 : 1) + (request.job == Job::time ? 1 : 0);
  const std::uint64_t for_tasks = tasks * (input + operation.working_bytes(c.problem));
  const std::uint64_t for_buffers = gate_ ? 0 : input + output;
  // Asked first, since a GPU kernel sizes its scratch for the card that was last used.
  const std::uint64_t on_device = device(c.device()).available_bytes();
  const std::uint64_t scratch = c.kernel->scratch_bytes(c.problem, c.mode.threads);
  // With room for a peer that allocates inside its call, as std::stable_sort does.
  const std::uint64_t for_kernel = scratch + (scratch + output) / 2;
  if (c.on_cpu()) return require_bytes("memory", for_tasks + for_buffers + for_kernel, on_device);
  // A GPU's buffers have copies on the host, where they are judged, and its inputs one on the card.
  require_bytes("memory", for_tasks + for_buffers, available_host_bytes());
  require_bytes("device memory", for_buffers + input + for_kernel, on_device);
}

Reply Workbench::conform(const Case& c) {
  if (!corpus_) corpus_.emplace(kind_of(c.problem));
  std::optional<Corpus> shortened;
  if (c.kernel->guest && corpus_->is_compiled_for_each_length(*gate_, *c.kernel, c.mode)) {
    shortened.emplace(corpus_->kind(), Lengths::few);
  }
  const std::optional<CorpusFailure> failure =
      (shortened ? shortened : corpus_)->try_kernel(*gate_, *c.kernel, c.mode);
  if (!failure) {
    return {.had_few_lengths = shortened.has_value(), .corpus_err_ulp = gate_->greatest_error()};
  }
  Outcome outcome = Outcome::mismatch(failure->failed);
  if (failure->fails_plainly && !c.kernel->guest) {
    outcome.fault->reproduce = eval_command_for(c, *failure->task).value_or("");
  }
  return {.outcome = outcome, .had_few_lengths = shortened.has_value()};
}

Reply Workbench::gate_only(const Request& request) {
  Reply reply{gate_and_compare(*gate_, *task_, request.job == Job::compare_bits)};
  if (request.inputs) reply.outputs = gate_->outputs();
  return reply;
}

Reply Workbench::time(Request request) {
  Device& timed = device(request.subject.device());
  if (!request.limit) {
    // The limit is the machine's, whatever instructions the kernels are held to.
    timed.use_isa("");
    request.limit = measure_limit(*gate_, *task_, timed.limit_loops(), request.budget);
    timed.use_isa(request.subject.mode.isa);
  }
  Reply reply = time_case(*gate_, *task_, request);
  reply.limit = request.limit;
  return reply;
}

}  // namespace ulpgate
