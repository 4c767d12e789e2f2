#include "bench/corpus/set_judge.h"

#include <bit>

#include "bench/input/array_file.h"
#include "core/text.h"
#include "core/usage_error.h"
#include "validate/gate/task.h"

namespace ulpgate {
namespace {

// Hands out a file's elements from the first on.
class Stretches {
 public:
  Stretches(const std::string& path, Dtype dtype, __uint128_t count) {
    const ArrayFile file(path);
    if (file.n() != count) {
      throw UsageError("{} has {}, but the lengths in corpus.json call for {}", quote(path),
                       counted(file.n(), "element"), count);
    }
    all_ = file.read(dtype);
  }

  ArrayView next(std::size_t count) {
    taken_ += count;
    return all_.view().slice(taken_ - count, count);
  }

 private:
  Array all_;
  std::size_t taken_ = 0;
};

std::vector<Problem> problems_in_set(const std::filesystem::path& folder, const CorpusSet& set,
                                     const Operation& operation) {
  const std::vector<Parameter> bounds = operation.bounds();
  std::optional<Stretches> values;
  if (!bounds.empty()) {
    values.emplace(set.path_of(folder, "bounds"), Dtype::f64,
                   __uint128_t{bounds.size()} * set.lengths.size());
  }
  std::vector<Problem> problems;
  for (const std::uint64_t n : set.lengths) {
    Problem& problem = problems.emplace_back(set.problem_at(problems.size()));
    for (const Parameter& bound : bounds) {
      problem.settings.push_back(bound.set_to(std::bit_cast<double>(values.value().next(1)[0])));
    }
    operation.settle(problem);
    if (problem.n != n) {
      throw UsageError("the {} {} of {} has {}, but corpus.json says {}", problem.op, problem.input,
                       quote(set.name), counted(problem.n, "element"), with_commas(n));
    }
  }
  return problems;
}

// The files of an operation's inputs, or those of its outputs.
class BufferFiles {
 public:
  using ExtentsOf = std::function<Extents(const Problem&)>;

  BufferFiles(const std::filesystem::path& folder, const CorpusSet& set,
              const std::vector<Problem>& problems, ExtentsOf extents_of)
      : extents_of_(std::move(extents_of)) {
    for (const Extent& buffer : extents_of_(set.kind)) {
      __uint128_t count = 0;
      for (const Problem& problem : problems) count += extents_of_(problem)[files_.size()].length;
      files_.emplace_back(set.path_of(folder, buffer.name), buffer.type, count);
    }
  }

  Views next(const Problem& problem) {
    Views views;
    for (const Extent& buffer : extents_of_(problem)) {
      views.push_back(files_[views.size()].next(buffer.length));
    }
    return views;
  }

 private:
  ExtentsOf extents_of_;
  std::vector<Stretches> files_;
};

Task task_of(const Operation& operation, const Problem& problem, const Views& inputs) {
  Instance instance{problem};
  for (const ArrayView input : inputs) instance.inputs.push_back(Array::copy_of(input));
  return {operation, std::move(instance)};
}

ElementVerdict verdict_of(const Judge& judge, ArrayView output) {
  if (judge.judge(output, Ftz::off).mismatches == 0) return ElementVerdict::right;
  return judge.judge(output, Ftz::on).mismatches == 0 ? ElementVerdict::right_with_ftz_on
                                                      : ElementVerdict::wrong;
}

// A judge names only the first wrong element, so each that may be wrong gets a judge of its own.
void mark_each_element(const Operation& operation, const Task& task, std::size_t place,
                       ArrayView output, ArrayView expected, std::span<std::byte> marks) {
  Problem problem = task.problem();
  problem.n = 1;
  const auto same = [](ArrayView a, std::size_t i, ArrayView b, std::size_t j) {
    return same_bytes(a.slice(i, 1).bytes(), b.slice(j, 1).bytes());
  };
  for (std::size_t i = 0; i < output.size(); ++i) {
    if (same(output, i, expected, i)) continue;
    bool repeats = i > 0 && same(output, i, output, i - 1);
    Operands element = task.operands();
    for (Operand& operand : element) {
      repeats = repeats && same(operand.values, i, operand.values, i - 1);
      operand.values = operand.values.slice(i, 1);
    }
    marks[i] = repeats ? marks[i - 1]
                       : static_cast<std::byte>(verdict_of(
                             *operation.make_judges(problem, element)[place], output.slice(i, 1)));
  }
}

void add_expected_and_marks(const Operation& operation, const Task& task, const Views& outputs,
                            SetVerdict& verdict) {
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Judge& judge = task.judge_of(i);
    const Array expected = judge.reference();
    verdict.expected[i].append(expected.view());
    verdict.verdicts[i].bytes.resize(verdict.expected[i].size());
    const auto marks = std::span(verdict.verdicts[i].bytes).last(expected.size());
    const std::optional<Counterexample> first = judge.judge(outputs[i], Ftz::off).first;
    if (first && operation.elementwise) {
      mark_each_element(operation, task, i, outputs[i], expected.view(), marks);
    } else if (first) {
      marks[first->index] = static_cast<std::byte>(verdict_of(judge, outputs[i]));
    }
  }
}

}  // namespace

SetVerdict judge_set(const std::filesystem::path& folder, const CorpusSet& set, Ftz ftz,
                     bool with_arrays) {
  const Operation& operation = operation_named(set.kind.op);
  const std::vector<Problem> problems = problems_in_set(folder, set, operation);
  BufferFiles outputs(folder, set, problems,
                      [&](const Problem& p) { return operation.outputs_of(p); });
  BufferFiles inputs(folder, set, problems,
                     [&](const Problem& p) { return operation.inputs_of(p); });

  SetVerdict verdict;
  for (const Extent& output : operation.outputs_of(set.kind)) {
    verdict.expected.push_back({output.type});
    verdict.verdicts.push_back({Dtype::u8});
  }
  std::uint64_t shortest = kMaxElements + 1;
  for (const Problem& problem : problems) {
    const Task task = task_of(operation, problem, inputs.next(problem));
    const Views claimed = outputs.next(problem);
    if (with_arrays) add_expected_and_marks(operation, task, claimed, verdict);

    const Findings findings = task.judge(claimed, ftz);
    verdict.max_err_ulp = std::max(verdict.max_err_ulp, findings.max_err_ulp);
    if (findings.mismatches == 0) continue;
    ++verdict.wrong_inputs;
    verdict.mismatches += findings.mismatches;
    if (problem.n >= shortest) continue;
    shortest = problem.n;
    verdict.detail = fmt::format("input {}, {}", &problem - problems.data(),
                                 task.wrong_element(findings).text());
  }
  return verdict;
}

}  // namespace ulpgate
