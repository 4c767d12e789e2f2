#include "validate/gate/corpus.h"

#include <algorithm>

#include "core/text.h"

namespace ulpgate {

Problem kind_of(const Problem& problem) {
  return {.op = problem.op, .types = problem.types, .order = problem.order};
}

std::string name_of_kind(const Problem& problem) {
  std::vector words{problem.op, name_of(problem.types.dtype), name_of(problem.types.to),
                    name_of(problem.order)};
  std::erase(words, "");
  return join(words, " ");
}

Corpus::Corpus(const Problem& kind) : kind_(kind) {
  const Operation& operation = operation_named(kind.op);
  std::vector<Instance> instances = operation.corpus(kind);
  std::stable_sort(instances.begin(), instances.end(),
                   [](const Instance& a, const Instance& b) { return a.problem.n < b.problem.n; });
  tasks_.reserve(instances.size());
  for (Instance& instance : instances) tasks_.emplace_back(operation, std::move(instance));
}

std::optional<CorpusFailure> Corpus::try_kernel(Gate& gate, const Kernel& kernel,
                                                const Mode& mode) const {
  gate.select(kernel, mode);
  gate.run_canary();
  for (const bool aligned : {true, false}) {
    // Unaligned, every third input is enough to meet each length at several offsets.
    const std::size_t stride = aligned ? 1 : 3;
    for (std::size_t i = 0; i < tasks_.size(); i += stride) {
      const Task& task = tasks_[i];
      if (!kernel.solves(task.problem())) continue;
      gate.load(task, aligned ? Skew{} : Skew{1 + i % 7, i % 5, i % 4});
      Verdict verdict = gate.attempt();
      if (verdict.failed) return CorpusFailure{std::move(*verdict.failed), &task, aligned};
    }
  }
  return std::nullopt;
}

}  // namespace ulpgate
