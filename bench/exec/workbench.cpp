#include "bench/exec/workbench.h"

#include <limits>

#include "bench/exec/reproduce.h"
#include "bench/exec/statistics.h"
#include "bench/input/npy_file.h"
#include "core/host_memory.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

Instance instance_of(const Operation& operation, const Request& request) {
  const Problem& problem = request.subject.problem;
  if (request.inputs) return {problem, *request.inputs};
  if (problem.path.empty()) return operation.generate_instance(problem);
  const NpyFile file(problem.path);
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

std::optional<std::string> shortage(std::string_view of, std::uint64_t needed,
                                    std::uint64_t available) {
  if (needed <= available) return std::nullopt;
  return fmt::format("too little {}: it needs {} MiB, and {} MiB are available", of,
                     with_commas((needed >> 20) + 1), with_commas(available >> 20));
}

Reply reply_to(const Failed& failed) {
  return {.outcome = Outcome::mismatch(failed), .retire_worker = !failed.damage.empty()};
}

Timing timing_of(const Samples& samples, const Task& task, double limit) {
  const double seconds = median(samples.seconds);
  return {.time_ns = 1e9 * seconds,
          .noise = (quantile(samples.seconds, 0.75) - quantile(samples.seconds, 0.25)) / seconds,
          .samples = samples.seconds.size(),
          .items_per_s = static_cast<double>(task.problem().n) / seconds,
          .bytes_per_s = static_cast<double>(task.bytes()) / seconds,
          .limit_frac = limit / seconds,
          .throttled = samples.throttled};
}

}  // namespace

Reply Workbench::work_on(const Request& request) {
  const Case& c = request.subject;
  if (request.job == Job::sweep) return sweep(request.sweep);
  device(c.device()).use_isa(c.mode.isa);
  if (!c.kernel->is_supported()) {
    return {.outcome = Outcome::skipped("this machine lacks the instructions that it needs")};
  }
  if (request.job == Job::conform) return conform(c);
  if (auto reason = set_up(request)) return {.outcome = Outcome::skipped(std::move(*reason))};
  return request.job == Job::time ? time(c, request.budget) : gate_only(request.inputs.has_value());
}

Device& Workbench::device(DeviceId id) {
  std::unique_ptr<Device>& opened = devices_[id];
  if (!opened) opened = open_(id);
  return *opened;
}

void Workbench::clear() {
  limits_.clear();
  gate_.reset();
  task_.reset();
  corpus_.reset();
}

Reply Workbench::sweep(const Sweep& sweep) {
  clear();
  Reply reply{.tallies = run_sweep(sweep, open_, heartbeat_)};
  for (const Tally& tally : reply.tallies) reply.retire_worker |= !tally.damage.empty();
  return reply;
}

Reply Workbench::conform(const Case& c) {
  if (!corpus_ || corpus_->kind() != kind_of(c.problem)) {
    clear();
    corpus_.emplace(kind_of(c.problem));
  }
  Gate gate(device(c.device()), heartbeat_);
  const std::optional<CorpusFailure> failure = corpus_->try_kernel(gate, *c.kernel, c.mode);
  if (!failure) return {};
  Reply reply = reply_to(failure->failed);
  // `eval` cannot put its buffers at an offset.
  if (failure->aligned)
    reply.outcome->fault->reproduce = eval_command_for(c, *failure->task).value_or("");
  return reply;
}

std::optional<std::string> Workbench::set_up(const Request& request) {
  const Case& c = request.subject;
  if (!task_ || task_->problem() != c.problem) clear();
  if (gate_device_ != c.device()) gate_.reset();
  gate_device_ = c.device();
  if (gate_) gate_->select(*c.kernel, c.mode);

  const Operation& operation = operation_named(c.problem.op);
  const std::uint64_t input = bytes_of(operation.inputs_of(c.problem));
  const std::uint64_t output = bytes_of(operation.outputs_of(c.problem));
  const std::uint64_t for_task = task_ ? 0 : input + operation.working_bytes(c.problem);
  const std::uint64_t for_buffers = gate_ ? 0 : input + output;
  // Asked first, since a GPU kernel sizes its scratch for the card that was last used.
  const std::uint64_t on_device = device(c.device()).available_bytes();
  const std::uint64_t scratch = c.kernel->scratch_bytes(c.problem, c.mode.threads);
  // With room for a peer that allocates inside its call, as std::stable_sort does.
  const std::uint64_t for_kernel = scratch + (scratch + output) / 2;
  // A GPU's buffers have copies on the host, where they are judged.
  const std::uint64_t for_host = for_task + for_buffers + (c.on_cpu() ? for_kernel : 0);
  const std::uint64_t on_host = c.on_cpu() ? on_device : available_host_bytes();
  if (auto reason = shortage("memory", for_host, on_host)) return reason;
  if (auto reason = shortage("device memory", for_buffers + for_kernel, on_device)) return reason;

  if (!task_) task_.emplace(operation, instance_of(operation, request));
  if (!gate_) {
    gate_.emplace(device(c.device()), heartbeat_).load(*task_);
    gate_->select(*c.kernel, c.mode);
  }
  return std::nullopt;
}

// Twice, as a timed case is: with each poison, and with a call that is not the first.
Reply Workbench::gate_only(bool keep_output) {
  gate_->run_canary();
  Verdict verdict = gate_->attempt();
  if (verdict.passed) verdict = gate_->attempt();
  Reply reply =
      verdict.passed ? Reply{Outcome::passed(*verdict.passed)} : reply_to(*verdict.failed);
  if (keep_output) reply.outputs = gate_->outputs();
  return reply;
}

Reply Workbench::time(const Case& c, Budget budget) {
  const double limit = limit_seconds(c, budget);
  gate_->run_canary();
  gate_->poison();
  const double first_call = gate_->call({}).seconds;
  const Verdict before = gate_->verdict();
  if (!before.passed) return reply_to(*before.failed);

  const Sampler sampler{[&](Pace pace) { return gate_->call(pace); },
                        device(c.device()).samples_are_cold(), [&] { gate_->poison(); }};
  const Samples samples = take_samples(sampler, first_call, budget);
  gate_->run_canary();
  const Verdict after = gate_->verdict();
  if (after.passed) {
    Outcome outcome =
        Outcome::timed(*before.passed, *after.passed, timing_of(samples, *task_, limit));
    outcome.remark = join(samples.remarks, "; ");
    return {outcome};
  }
  Reply reply = reply_to(*after.failed);
  reply.outcome->fault->phase = Phase::timing;
  return reply;
}

double Workbench::limit_seconds(const Case& c, Budget budget) {
  const auto [known, is_new] =
      limits_.emplace(std::pair(c.device(), c.mode.threads), std::numeric_limits<double>::max());
  if (!is_new) return known->second;
  // The limit is the machine's, whatever instructions the kernels are held to.
  device(c.device()).use_isa("");
  for (const detail::ErasedKernel& loop : device(c.device()).limit_loops()) {
    const Sampler sampler{[&](Pace pace) { return gate_->call_unjudged(loop, c.mode, pace); },
                          device(c.device()).samples_are_cold()};
    const Samples samples =
        take_samples(sampler, sampler.call({}).seconds, {budget.seconds / 4, budget.samples});
    known->second = std::min(known->second, median(samples.seconds));
  }
  device(c.device()).use_isa(c.mode.isa);
  return known->second;
}

}  // namespace ulpgate
