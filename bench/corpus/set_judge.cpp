#include "bench/corpus/set_judge.h"

#include <bit>

#include "bench/input/array_file.h"
#include "core/text.h"
#include "core/usage_error.h"
#include "validate/gate/conventions.h"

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

struct Mark {
  ElementVerdict verdict = ElementVerdict::right;
  Convention convention = Convention::none;
};

// Where it takes several conventions to explain an output, the highest is named.
Mark mark_of(const Task& task, const Views& outputs, std::size_t place) {
  const ElementVerdict verdict = verdict_of(task.judge_of(place), outputs[place]);
  if (verdict == ElementVerdict::right) return {};
  const std::vector<Convention> conventions = conventions_in(task, outputs);
  return {verdict, conventions.empty() ? Convention::none : std::ranges::max(conventions)};
}

// A judge names only the first wrong element, so each that may be wrong gets a task of its own.
void mark_each_element(const Task& task, const Views& outputs, std::size_t place,
                       ArrayView expected, std::span<Mark> marks) {
  Problem problem = task.problem();
  problem.n = 1;
  const Views inputs = views_of(task.instance().inputs);
  const auto same = [](ArrayView a, std::size_t i, ArrayView b, std::size_t j) {
    return same_bytes(a.slice(i, 1).bytes(), b.slice(j, 1).bytes());
  };
  const auto at = [](Views arrays, std::size_t i) {
    for (ArrayView& array : arrays) array = array.slice(i, 1);
    return arrays;
  };
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (same(outputs[place], i, expected, i)) continue;
    const auto repeats = [&](ArrayView array) { return same(array, i, array, i - 1); };
    marks[i] =
        i > 0 && repeats(outputs[place]) && std::ranges::all_of(inputs, repeats)
            ? marks[i - 1]
            : mark_of(task_of(task.operation(), problem, at(inputs, i)), at(outputs, i), place);
  }
}

void add_expected_and_marks(const Task& task, const Views& outputs, SetVerdict& verdict) {
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Judge& judge = task.judge_of(i);
    const Array expected = judge.reference();
    std::vector<Mark> marks(expected.size());
    const std::optional<Counterexample> first = judge.judge(outputs[i], Ftz::off).first;
    if (first && task.operation().elementwise) {
      mark_each_element(task, outputs, i, expected.view(), marks);
    } else if (first) {
      marks[first->index] = mark_of(task, outputs, i);
    }
    verdict.expected[i].append(expected.view());
    for (const Mark mark : marks) {
      verdict.verdicts[i].bytes.push_back(static_cast<std::byte>(mark.verdict));
      verdict.conventions[i].bytes.push_back(static_cast<std::byte>(mark.convention));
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
    verdict.conventions.push_back({Dtype::u8});
  }
  std::uint64_t shortest = kMaxElements + 1;
  for (const Problem& problem : problems) {
    const Task task = task_of(operation, problem, inputs.next(problem));
    const Views claimed = outputs.next(problem);
    if (with_arrays) add_expected_and_marks(task, claimed, verdict);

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
