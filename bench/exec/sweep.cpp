#include "bench/exec/sweep.h"

#include <atomic>
#include <future>

#include "validate/gate/gate.h"

namespace ulpgate {
namespace {

// A block's buffers stay in a core's own cache, and those of 256 threads within 500 MB.
constexpr std::uint64_t kBlock = std::uint64_t{1} << 14;
// A GPU's calls cost more than its arithmetic, and so do a guest's.
constexpr std::uint64_t kLongBlock = std::uint64_t{1} << 17;

Tally tally_of(const Verdict& verdict, const Task& task, std::uint64_t first) {
  const std::uint64_t count = task.problem().n;
  const Findings& findings = verdict.passed ? verdict.passed->findings() : verdict.failed->findings;
  Tally tally{count, findings.mismatches, findings.flushed.value_or(0),
              findings.max_err_ulp.value_or(-1), first + findings.worst_index};
  if (findings.first) {
    tally.first_wrong =
        first + findings.first->index * (count / task.outputs()[findings.first->output].length);
    tally.counterexample = verdict.failed->counterexample;
  }
  if (verdict.failed && !verdict.failed->damage.empty()) tally.damage = verdict.failed->text();
  return tally;
}

// One thread's part.
class Sweeper {
 public:
  Sweeper(const Sweep& sweep, const OpenDevice& open)
      : cases_(sweep.cases), device_(open(cases_.front().device())), tallies_(cases_.size()) {}

  void try_block(std::uint64_t first, std::size_t count) {
    const Task task(operation_, operation_.inputs_from(kind_, first, count));
    gate_.load(task);
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      if (!tallies_[i].damage.empty()) continue;
      gate_.select(*cases_[i].kernel, cases_[i].mode);
      if (tallies_[i].tried == 0) gate_.run_canary();
      tallies_[i].add(tally_of(gate_.attempt(), task, first));
      if (!tallies_[i].damage.empty()) gate_.load(task);
    }
  }

  [[nodiscard]] const std::vector<Tally>& tallies() const { return tallies_; }

 private:
  const std::vector<Case>& cases_;
  Problem kind_ = cases_.front().problem;
  const Operation& operation_ = operation_named(kind_.op);
  std::unique_ptr<Device> device_;
  Gate gate_{*device_};
  std::vector<Tally> tallies_;
};

}  // namespace

void Tally::add(const Tally& other) {
  tried += other.tried;
  wrong += other.wrong;
  flushed += other.flushed;
  // The lowest of equals, whichever thread comes first.
  if (std::pair(other.max_err_ulp, worst) > std::pair(max_err_ulp, other.worst))
    worst = other.worst;
  max_err_ulp = std::max(max_err_ulp, other.max_err_ulp);
  if (damage.empty()) damage = other.damage;
  if (other.first_wrong >= first_wrong) return;
  first_wrong = other.first_wrong;
  counterexample = other.counterexample;
}

std::vector<Tally> run_sweep(const Sweep& sweep, const OpenDevice& open) {
  const Case& first_case = sweep.cases.front();
  open(first_case.device())->use_isa(first_case.mode.isa);
  const bool has_guests = first_case.kernel->guest != nullptr;
  const std::uint64_t block = first_case.on_cpu() && !has_guests ? kBlock : kLongBlock;
  // Each thread that uses a GPU takes some of its memory.
  constexpr int kMostGpuThreads = 16;
  const auto threads = static_cast<std::uint64_t>(
      first_case.on_cpu() ? sweep.threads : std::min(sweep.threads, kMostGpuThreads));

  std::atomic<std::uint64_t> next = sweep.begin;
  const auto work = [&] {
    Sweeper sweeper(sweep, open);
    for (std::uint64_t first = next.fetch_add(block); first < sweep.end;
         first = next.fetch_add(block)) {
      sweeper.try_block(first, std::min(block, sweep.end - first));
    }
    return sweeper.tallies();
  };
  const std::uint64_t blocks = (sweep.end - sweep.begin + block - 1) / block;
  std::vector<std::future<std::vector<Tally>>> helpers(has_guests ? 0
                                                                  : std::min(threads, blocks) - 1);
  // Where a thread cannot be had, its part is left to the others.
  for (auto& helper : helpers) helper = std::async(work);
  std::vector<Tally> tallies = work();
  for (auto& helper : helpers) {
    const std::vector<Tally> theirs = helper.get();
    for (std::size_t i = 0; i < tallies.size(); ++i) tallies[i].add(theirs[i]);
  }
  return tallies;
}

}  // namespace ulpgate
