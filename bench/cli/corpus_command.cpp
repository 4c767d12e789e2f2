#include <bit>

#include "bench/cli/commands.h"
#include "bench/corpus/corpus_index.h"
#include "bench/input/quantities.h"
#include "bench/output/npy_writer.h"
#include "bench/output/terminal.h"
#include "bench/plan/corpus_kinds.h"
#include "core/text.h"
#include "core/usage_error.h"
#include "validate/gate/corpus.h"

namespace ulpgate {
namespace {

namespace fs = std::filesystem;

std::string set_name(const Problem& kind) {
  const std::string name = join(split(name_of_kind(kind), " "), "-");
  return kind.direction ? name + "-" + name_of(kind.direction) : name;
}

void append(Array& to, const Array& more) {
  to.bytes.insert(to.bytes.end(), more.bytes.begin(), more.bytes.end());
}

Array array_of(const RangeBounds& bounds) {
  const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
  return Array::of(Dtype::f64, {bits(bounds.start), bits(bounds.stop), bits(bounds.step)});
}

// Writes nothing if no input has one of the lengths; with none named, any length will do.
CorpusSet write_set(const fs::path& folder, const Problem& kind,
                    const std::vector<std::uint64_t>& lengths) {
  const Operation& operation = operation_named(kind.op);
  std::vector<Instance> instances = operation.corpus(kind_of(kind));
  std::erase_if(instances, [&](const Instance& instance) {
    return instance.problem.direction != kind.direction ||
           (!lengths.empty() && !contains(lengths, instance.problem.n));
  });
  std::stable_sort(instances.begin(), instances.end(),
                   [](const Instance& a, const Instance& b) { return a.problem.n < b.problem.n; });

  CorpusSet set{set_name(kind), kind};
  if (instances.empty()) return set;
  const std::size_t operands = operation.axes().operands;
  Array first{operands == 0 ? Dtype::f64 : kind.types.dtype};
  Array second{kind.types.dtype};
  for (const auto& [problem, x, y] : instances) {
    set.lengths.push_back(problem.n);
    append(first, problem.bounds ? array_of(*problem.bounds) : x);
    append(second, y);
  }
  write_npy(set.path_of(folder, operands == 0 ? "bounds" : "x"), first.view());
  if (operands == 2) write_npy(set.path_of(folder, "y"), second.view());
  return set;
}

}  // namespace

int corpus_command(const Arguments& arguments) {
  const ProblemSelectors& selectors = arguments.selectors.problem;
  const std::vector<Problem> kinds = corpus_kinds(selectors);
  std::vector<std::uint64_t> lengths;
  for (const std::string& n : selectors.n) {
    lengths.push_back(parse_count("--n", n, 0, kMaxElements));
  }

  const fs::path folder = arguments.out.value();
  if (folder.empty()) throw UsageError("--out names no folder");
  if (fs::exists(folder) && !fs::is_directory(folder)) {
    throw UsageError("{} is not a folder", quote(folder.string()));
  }
  if (fs::exists(folder) && !fs::is_empty(folder) && !arguments.force) {
    throw UsageError("{} is not empty; --force writes into it", quote(folder.string()));
  }

  std::vector<CorpusSet> sets;
  std::uint64_t inputs = 0;
  for (const Problem& kind : kinds) {
    CorpusSet set = write_set(folder, kind, lengths);
    inputs += set.lengths.size();
    if (!set.lengths.empty()) sets.push_back(std::move(set));
  }
  if (sets.empty()) throw UsageError("no input of the corpus has a length that --n names");
  write_corpus_index(folder, sets);
  print(fmt::format("Wrote {} in {} to {}\n", counted(inputs, "input"), counted(sets.size(), "set"),
                    folder.string()));
  return kAllIsWell;
}

}  // namespace ulpgate
