#include <bit>

#include "bench/cli/commands.h"
#include "bench/corpus/corpus_index.h"
#include "bench/input/quantities.h"
#include "bench/output/npy_writer.h"
#include "bench/output/terminal.h"
#include "bench/plan/problems.h"
#include "core/text.h"
#include "core/usage_error.h"
#include "validate/operation.h"

namespace ulpgate {
namespace {

namespace fs = std::filesystem;

// Writes nothing if no input has one of the lengths; with none named, any length will do.
CorpusSet write_set(const fs::path& folder, const Problem& kind,
                    const std::vector<std::uint64_t>& lengths) {
  const Operation& operation = operation_named(kind.op);
  CorpusSet set{join(words_of(kind), "-"), kind};
  std::vector<Array> inputs;
  for (const Extent& input : operation.inputs_of(kind)) inputs.push_back({input.type});
  std::vector<std::uint64_t> bounds;
  for (const Instance& instance : operation.edge_corpus(kind)) {
    if (!lengths.empty() && !contains(lengths, instance.problem.n)) continue;
    set.lengths.push_back(instance.problem.n);
    for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i].append(instance.inputs[i].view());
    for (const Setting& setting : instance.problem.settings) {
      if (setting.role == Role::bound) {
        bounds.push_back(std::bit_cast<std::uint64_t>(setting.value));
      } else if (kind.find(setting.name) == nullptr) {
        set.counts[setting.name].push_back(static_cast<std::uint64_t>(setting.value));
      }
    }
  }
  if (set.lengths.empty()) return set;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    write_npy(set.path_of(folder, operation.inputs[i].name), inputs[i].view());
  }
  if (!bounds.empty())
    write_npy(set.path_of(folder, "bounds"), Array::of(Dtype::f64, bounds).view());
  return set;
}

}  // namespace

int corpus_command(const Arguments& arguments) {
  const ProblemSelectors& selectors = arguments.selectors.problem;
  const std::vector<Problem> kinds = corpus_kinds(selectors);
  std::vector<std::uint64_t> lengths;
  for (const std::string& n : selectors.n) {
    lengths.push_back(parse_size("--n", n, kMaxElements).n);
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
  if (sets.empty())
    throw UsageError("no input of the corpus has a length that --n, --cols or --k names");
  write_corpus_index(folder, sets);
  print(fmt::format("Wrote {} in {} to {}\n", counted(inputs, "input"), counted(sets.size(), "set"),
                    folder.string()));
  return kAllIsWell;
}

}  // namespace ulpgate
