#include "bench/exec/same_bits.h"

#include "core/text.h"
#include "validate/gate/digest.h"

namespace ulpgate {
namespace {

// The first, the last, and some between, which start at several alignments.
std::vector<std::size_t> some_rows(const Task& task) {
  const std::size_t count = task.problem().rows().count;
  if (count < 2) return {};
  std::vector<std::size_t> rows;
  for (const std::size_t row : std::array<std::size_t, 5>{0, 1, count / 3, count / 2, count - 1})
    add_once(rows, row);
  return rows;
}

}  // namespace

Outcome gate_and_compare(Gate& gate, const Task& task, bool finds_sameness) {
  std::vector<Task> alone;
  for (const std::size_t row : finds_sameness ? some_rows(task) : std::vector<std::size_t>{})
    alone.emplace_back(task.operation(), row_alone(task.instance(), row));

  std::string first;
  Names in_batch;
  gate.load(task);
  Verdict verdict = gate.attempt(Purpose::check, [&](const Views& written) {
    first = digest_of(task, written);
    for (const Task& row : alone) {
      const std::size_t length = row.outputs().front().length;
      const std::size_t begin = some_rows(task)[in_batch.size()] * length;
      in_batch.push_back(digest_of(row, {written.front().slice(begin, length)}));
    }
  });
  Sameness sameness;
  if (verdict.passed) {
    verdict = gate.attempt(Purpose::check, [&](const Views& written) {
      sameness.on_repeat = digest_of(task, written) == first;
    });
  }
  if (verdict.failed) return Outcome::mismatch(*verdict.failed);

  for (std::size_t i = 0; i < alone.size(); ++i) {
    gate.load(alone[i]);
    const Verdict of_row = gate.attempt(Purpose::check, [&](const Views& written) {
      sameness.in_any_batch =
          sameness.in_any_batch.value_or(true) && digest_of(alone[i], written) == in_batch[i];
    });
    if (!of_row.failed) continue;
    Outcome outcome = Outcome::mismatch(*of_row.failed);
    outcome.remark = fmt::format("on row {} alone", some_rows(task)[i]);
    return outcome;
  }
  Outcome outcome = Outcome::passed(*verdict.passed, first);
  if (finds_sameness) outcome.sameness = sameness;
  return outcome;
}

Outcome SameBitsTrial::complete(const Case& c, Outcome outcome) {
  Sameness& found = outcome.sameness;
  if (c.on_cpu() && c.kernel->options.threaded) {
    // An exact contract leaves a kernel no choice.
    const bool has_a_choice = outcome.max_err_ulp() || outcome.flushed();
    found.on_any_threads =
        !has_a_choice || std::ranges::all_of(thread_counts(*c.kernel), [&](int threads) {
          return threads == c.mode.threads || digest_on(c, threads) == outcome.digest() ||
                 digest_on(c, threads) == name_of(Status::skipped);
        });
  }
  const std::string broken = found.differences(c.kernel->options.same_bits);
  if (broken.empty()) return outcome;
  Outcome mismatch =
      Outcome::mismatch({.damage = "promises the same bits, but gave others " + broken});
  mismatch.sameness = found;
  return mismatch;
}

// Three divide the work unevenly. A guest takes a new process for each.
std::vector<int> SameBitsTrial::thread_counts(const Kernel& kernel) const {
  if (kernel.guest) return {1, std::max(cores_, 2)};
  return {1, 2, 3, cores_};
}

const std::string& SameBitsTrial::digest_on(Case c, int threads) {
  c.mode.threads = threads;
  c.all_threads = false;
  std::string& digest = digests_[name_of(c)];
  if (digest.empty()) {
    const Outcome outcome = supervisor_->ask({Job::gate, c}).outcome.value();
    digest = outcome.status() == Status::pass ? outcome.digest() : name_of(outcome.status());
  }
  return digest;
}

}  // namespace ulpgate
