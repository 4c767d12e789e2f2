#include "bench/plan/problems.h"

#include <set>

#include "bench/input/quantities.h"
#include "bench/plan/named_parameters.h"
#include "bench/plan/named_types.h"
#include "core/text.h"
#include "core/usage_error.h"
#include "validate/operation.h"

namespace ulpgate {
namespace {

constexpr std::uint64_t kDefaultLength = std::uint64_t{1} << 20;

Operations named_operations(const Names& names) {
  Operations operations;
  for (const std::string& name : names) add_once(operations, &operation_named(name));
  return names.empty() ? all_operations() : operations;
}

Names named_families(const Names& names, const Operations& operations) {
  Names offered;
  for (const Operation* operation : operations) {
    for (const std::string& family : operation->families) add_once(offered, family);
  }
  Names named;
  for (const std::string& name : names) add_once(named, choose("--input", name, offered));
  return named;
}

std::vector<std::uint64_t> lengths_of(const Names& names) {
  std::vector<std::uint64_t> lengths;
  for (const std::string& name : names)
    add_once(lengths, parse_count("--n", name, 0, kMaxElements));
  return names.empty() ? std::vector{kDefaultLength} : lengths;
}

class CrossProduct {
 public:
  CrossProduct(const ProblemSelectors& selectors, const std::vector<InputFile>& files)
      : operations_(named_operations(selectors.op)),
        operations_are_named_(!selectors.op.empty()),
        types_(selectors.dtype, selectors.to, operations_),
        parameters_(selectors.parameters, operations_),
        families_(named_families(selectors.input, operations_)),
        lengths_(lengths_of(selectors.n)),
        files_(files),
        uses_families_(!selectors.input.empty() || (files.empty() && !parameters_.has_bounds())) {
    if (!uses_families_ && !selectors.n.empty()) {
      throw UsageError("--n does not apply to a file or to bounds, which set their own length");
    }
    const auto reads_nothing = [](const Operation* operation) { return operation->inputs.empty(); };
    if (!files.empty() && std::all_of(operations_.begin(), operations_.end(), reads_nothing)) {
      throw UsageError("{} reads no array; give {}", list_of(operations_),
                       flags_text(operations_.front()->bounds()));
    }
  }

  std::vector<Problem> problems(Notes& notes) const {
    std::vector<Problem> problems;
    Notes left_out;
    for (const Operation* operation : operations_) {
      // Without --op, naming an axis means the operations that have it.
      const bool lacks = types_.is_lacking_in(*operation) || parameters_.is_lacking_in(*operation);
      if (!operations_are_named_ && lacks) continue;
      const std::size_t before = problems.size();
      for (const Problem& input : inputs_for(*operation)) add_forms(*operation, input, problems);
      if (operations_are_named_ && problems.size() == before) {
        left_out.push_back(operation->name + " is left out: " + offer_of(*operation));
      }
    }
    if (problems.empty()) {
      throw UsageError("the selection matches nothing: {}",
                       operations_are_named_
                           ? join(left_out, "; ")
                           : "no operation has all that it names; choose one with --op, from " +
                                 list_of(operations_));
    }
    notes.insert(notes.end(), left_out.begin(), left_out.end());
    return problems;
  }

  [[nodiscard]] std::vector<Problem> corpus_kinds() const {
    // A run's selection says which operations are meant, and refuses names that fit none.
    Notes ignored;
    Operations meant;
    for (const Problem& problem : problems(ignored)) add_once(meant, &operation_named(problem.op));
    std::vector<Problem> kinds;
    for (const Operation* operation : meant) {
      for (const Types types : types_.all_for(*operation)) {
        for (const auto& settings :
             parameters_.values_for(*operation, types, &Parameter::values_in)) {
          kinds.push_back({operation->name, types, settings});
        }
      }
    }
    return kinds;
  }

 private:
  [[nodiscard]] Names families_for(const Operation& operation) const {
    if (!uses_families_) return {};
    Names families = families_.empty() ? operation.default_families : families_;
    std::erase_if(families, [&](const auto& name) { return !contains(operation.families, name); });
    return families;
  }

  // What an operation has on the axis that ruled it out.
  [[nodiscard]] std::string offer_of(const Operation& operation) const {
    if (auto offer = parameters_.offer_of(operation)) return *offer;
    const bool has_input = uses_families_ ? !families_for(operation).empty()
                                          : operation.inputs.empty() == files_.empty();
    return has_input ? "its types are " + types_text(operation)
                     : "its inputs are " + join(operation.families);
  }

  // Problems with only their types and their input filled in.
  [[nodiscard]] std::vector<Problem> inputs_for(const Operation& operation) const {
    std::vector<Problem> inputs;
    const std::vector<Setting> bounds = parameters_.bounds_for(operation);
    for (const Types types : types_.values_for(operation, parameters_)) {
      if (!bounds.empty()) inputs.push_back({.types = types, .settings = bounds});
      for (const std::string& family : families_for(operation)) {
        for (const std::uint64_t n : lengths_) {
          inputs.push_back({.types = types, .input = family, .n = n});
        }
      }
    }
    if (operation.inputs.empty()) return inputs;
    for (const auto& [file, name] : files_) {
      for (const Types types : types_.values_for(operation, parameters_, file)) {
        inputs.push_back({.types = types, .input = name, .n = file.n(), .path = file.path()});
      }
    }
    return inputs;
  }

  void add_forms(const Operation& operation, const Problem& input,
                 std::vector<Problem>& problems) const {
    for (const auto& settings :
         parameters_.values_for(operation, input.types, &Parameter::defaults_in)) {
      Problem problem = input;
      problem.op = operation.name;
      problem.settings.insert(problem.settings.begin(), settings.begin(), settings.end());
      // An operation that nobody named does not get to refuse an empty input for all the others.
      if (!operations_are_named_ && problem.n == 0 && bytes_of(operation.outputs_of(problem)) > 0) {
        continue;
      }
      operation.settle(problems.emplace_back(problem));
    }
    if (problems.size() > kMaxCases) {
      throw UsageError("the selection is past the limit of {}", counted(kMaxCases, "case"));
    }
  }

  Operations operations_;
  bool operations_are_named_;
  NamedTypes types_;
  NamedParameters parameters_;
  Names families_;
  std::vector<std::uint64_t> lengths_;
  const std::vector<InputFile>& files_;
  bool uses_families_;
};

}  // namespace

std::vector<InputFile> take_input_files(Names& input) {
  std::vector<InputFile> files;
  std::set<std::string> seen;
  for (const std::string& path : input) {
    if (!names_a_file(path)) continue;
    for (ArrayFile& array : arrays_named(path)) {
      InputFile file{std::move(array)};
      if (seen.insert(file.name).second) files.push_back(std::move(file));
    }
  }
  std::erase_if(input, names_a_file);
  return files;
}

PresetProblems preset_problems(std::string_view preset) {
  const auto chosen = static_cast<Preset>(choose_name("--preset", preset, {"quick", "full"}));
  PresetProblems problems;
  for (const Operation* operation : all_operations()) {
    for (const Problem& problem : operation->preset(chosen)) {
      operation->settle(problems.all.emplace_back(problem));
    }
    for (Problem problem : operation->gpu_preset(chosen)) {
      operation->settle(problem);
      if (contains(problems.all, problem)) continue;
      problems.all.push_back(problem);
      problems.for_gpus_only.push_back(problem);
    }
  }
  return problems;
}

std::vector<Problem> cross_problems(const ProblemSelectors& selectors,
                                    const std::vector<InputFile>& files, Notes& notes) {
  return CrossProduct(selectors, files).problems(notes);
}

Problem one_problem(const Operation& operation, ProblemSelectors selectors) {
  if (!operation.inputs.empty()) selectors.input = {operation.families.front()};
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.defaults.empty()) continue;
    selectors.parameters.try_emplace(parameter.name,
                                     Names{parameter.set_to(parameter.defaults.back()).text});
  }
  Notes ignored;
  const std::vector<Problem> problems = cross_problems(selectors, {}, ignored);
  if (problems.size() > 1) {
    throw UsageError("eval takes one value for each of --dtype, --to and the parameters");
  }
  return problems.front();
}

std::vector<Problem> corpus_kinds(ProblemSelectors selectors) {
  selectors.n.clear();
  return CrossProduct(selectors, {}).corpus_kinds();
}

}  // namespace ulpgate
