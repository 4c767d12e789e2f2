#include "bench/corpus/set_judge.h"

#include <bit>

#include "bench/input/npy_file.h"
#include "core/text.h"
#include "core/usage_error.h"
#include "validate/gate/verdict.h"
#include "validate/operation.h"

namespace ulpgate {
namespace {

// Hands out a file's elements from the first on.
class Stretches {
 public:
  Stretches() = default;
  Stretches(const std::string& path, Dtype dtype, __uint128_t count) {
    const NpyFile file(path);
    if (file.n() != count) {
      throw UsageError("{} has {}, but the lengths in corpus.json call for {}", quote(path),
                       counted(file.n(), "element"), count);
    }
    all_ = file.read(dtype);
  }

  ArrayView next(std::size_t count) {
    if (all_.size() == 0) return all_.view();
    taken_ += count;
    return all_.view().slice(taken_ - count, count);
  }

 private:
  Array all_;
  std::size_t taken_ = 0;
};

std::vector<Problem> problems_of(const std::filesystem::path& folder, const CorpusSet& set,
                                 const Operation& operation) {
  const bool has_bounds = operation.axes().operands == 0;
  Stretches bounds;
  if (has_bounds) {
    bounds = {set.path_of(folder, "bounds"), Dtype::f64, __uint128_t{3} * set.lengths.size()};
  }
  std::vector<Problem> problems;
  for (const std::uint64_t n : set.lengths) {
    Problem& problem = problems.emplace_back(set.kind);
    problem.n = n;
    if (has_bounds) {
      const ArrayView three = bounds.next(3);
      const auto at = [&](std::size_t i) { return std::bit_cast<double>(three[i]); };
      problem.bounds = {at(0), at(1), at(2)};
    }
    operation.settle(problem);
    if (problem.n != n) {
      throw UsageError("the range {} of {} has {}, but corpus.json says {}", problem.input,
                       quote(set.name), counted(problem.n, "element"), with_commas(n));
    }
  }
  return problems;
}

ElementVerdict verdict_of(const Judge& judge, ArrayView output) {
  if (judge.judge(output, Ftz::off).mismatches == 0) return ElementVerdict::right;
  return judge.judge(output, Ftz::on).mismatches == 0 ? ElementVerdict::right_with_ftz_on
                                                      : ElementVerdict::wrong;
}

ArrayView element_of(ArrayView values, std::size_t i) {
  return values.size() == 0 ? values : values.slice(i, 1);
}

// A judge names only the first wrong element, so each that may be wrong gets a judge of its own.
void mark_each_element(const Operation& operation, Problem problem, Operands operands,
                       ArrayView output, ArrayView expected, std::span<std::byte> marks) {
  problem.n = 1;
  const auto same = [](ArrayView a, std::size_t i, ArrayView b, std::size_t j) {
    return same_bytes(element_of(a, i).bytes(), element_of(b, j).bytes());
  };
  for (std::size_t i = 0; i < output.size(); ++i) {
    if (same(output, i, expected, i)) continue;
    const auto repeats = [&](ArrayView values) { return same(values, i, values, i - 1); };
    if (i > 0 && repeats(output) && repeats(operands.x) && repeats(operands.y)) {
      marks[i] = marks[i - 1];
      continue;
    }
    const auto judge =
        operation.make_judge(problem, {element_of(operands.x, i), element_of(operands.y, i)});
    marks[i] = static_cast<std::byte>(verdict_of(*judge, output.slice(i, 1)));
  }
}

}  // namespace

SetVerdict judge_set(const std::filesystem::path& folder, const CorpusSet& set, Ftz ftz) {
  const Operation& operation = operation_named(set.kind.op);
  const Axes axes = operation.axes();
  const std::vector<Problem> problems = problems_of(folder, set, operation);
  __uint128_t inputs = 0;
  __uint128_t outputs = 0;
  for (const Problem& problem : problems) {
    inputs += problem.n;
    outputs += operation.output_length(problem);
  }
  const Dtype output_type = operation.output_type(set.kind);
  Stretches out(set.path_of(folder, "out"), output_type, outputs);
  Stretches x;
  Stretches y;
  if (axes.operands > 0) x = {set.path_of(folder, "x"), set.kind.types.dtype, inputs};
  if (axes.operands > 1) y = {set.path_of(folder, "y"), set.kind.types.dtype, inputs};

  SetVerdict verdict{.expected = {output_type}};
  std::uint64_t shortest = kMaxElements + 1;
  for (const Problem& problem : problems) {
    const Operands operands{x.next(problem.n), y.next(problem.n)};
    const ArrayView output = out.next(operation.output_length(problem));
    const auto judge = operation.make_judge(problem, operands);
    const Array expected = judge->reference();
    verdict.expected.bytes.insert(verdict.expected.bytes.end(), expected.bytes.begin(),
                                  expected.bytes.end());
    verdict.verdicts.bytes.resize(verdict.expected.size());

    const Findings strict = judge->judge(output, Ftz::off);
    const auto marks = std::span(verdict.verdicts.bytes).last(output.size());
    if (strict.first && axes.elementwise) {
      mark_each_element(operation, problem, operands, output, expected.view(), marks);
    } else if (strict.first) {
      marks[strict.first->index] = static_cast<std::byte>(verdict_of(*judge, output));
    }

    const Findings findings = ftz == Ftz::off ? strict : judge->judge(output, ftz);
    verdict.max_err_ulp = std::max(verdict.max_err_ulp, findings.max_err_ulp);
    if (findings.mismatches == 0) continue;
    ++verdict.wrong_inputs;
    verdict.mismatches += findings.mismatches;
    if (problem.n >= shortest) continue;
    shortest = problem.n;
    verdict.detail = fmt::format("input {}, {}", &problem - problems.data(),
                                 describe_mismatch(findings, output));
  }
  return verdict;
}

}  // namespace ulpgate
