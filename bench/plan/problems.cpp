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

constexpr Size kDefaultSize{std::uint64_t{1} << 20, 4096};

// A problem with only its types and its input filled in.
struct Given {
  Problem problem;
  std::optional<std::uint64_t> cols{};
};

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

std::vector<Size> sizes_of(const Names& names) {
  std::vector<Size> sizes;
  for (const std::string& name : names) add_once(sizes, parse_size("--n", name, kMaxElements));
  return sizes;
}

class CrossProduct {
 public:
  CrossProduct(const ProblemSelectors& selectors, const std::vector<InputFile>& files)
      : operations_(named_operations(selectors.op)),
        operations_are_named_(!selectors.op.empty()),
        types_(selectors.dtype, selectors.to, operations_),
        parameters_(selectors.parameters, operations_),
        families_(named_families(selectors.input, operations_)),
        sizes_(sizes_of(selectors.n)),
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
    Operations flat;
    for (const Operation* operation : operations_) {
      // Without --op, naming an axis means the operations that have it.
      const bool lacks = types_.is_lacking_in(*operation) || parameters_.is_lacking_in(*operation);
      if (!operations_are_named_ && lacks) continue;
      const std::size_t before = problems.size();
      for (const Given& input : inputs_for(*operation)) add_forms(*operation, input, problems);
      if (problems.size() > before && !problems.back().has_rows()) flat.push_back(operation);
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
    note_flattening(flat, notes);
    // Shapes of one size are alike to an operation without rows, and 4096 is 1x4096.
    std::set<std::string> seen;
    std::erase_if(problems,
                  [&](const Problem& each) { return !seen.insert(name_of(each)).second; });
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
    return has_input ? "its types are " + types_text(operation.types)
                     : "its inputs are " + join(operation.families);
  }

  void note_flattening(Operations flat, Notes& notes) const {
    std::erase_if(flat, [](const Operation* operation) { return operation->inputs.empty(); });
    std::vector<Size> all = sizes_;
    for (const InputFile& input : files_) all.push_back(size_of(input.file));
    if (!flat.empty() && std::ranges::any_of(all, &Size::has_rows)) {
      notes.push_back(flattening_note(flat));
    }
  }

  [[nodiscard]] std::vector<Given> inputs_for(const Operation& operation) const {
    std::vector<Given> inputs;
    const std::vector<Setting> bounds = parameters_.bounds_for(operation);
    for (const Types types : types_.values_for(operation, parameters_)) {
      if (!bounds.empty()) inputs.push_back({{.types = types, .settings = bounds}});
      for (const std::string& family : families_for(operation)) {
        for (const auto& [n, cols] : sizes_.empty() ? std::vector{kDefaultSize} : sizes_) {
          inputs.push_back({{.types = types, .input = family, .n = n}, cols});
        }
      }
    }
    if (operation.inputs.empty()) return inputs;
    for (const auto& [file, name] : files_) {
      for (const Types types : types_.values_for(operation, parameters_, file)) {
        inputs.push_back({{.types = types, .input = name, .n = file.n(), .path = file.path()},
                          size_of(file).cols});
      }
    }
    return inputs;
  }

  // --cols reshapes a file, and stands in for the default's.
  void give_rows(const Operation& operation, std::uint64_t cols, Problem& problem) const {
    if (!problem.has_rows()) return operation.set(problem, kCols, static_cast<double>(cols));
    const std::uint64_t named = problem.rows().cols;
    if (named == cols || !problem.path.empty()) return;
    if (!sizes_.empty()) {
      throw UsageError("--n gives rows of {}, and --cols of {}; give one of them",
                       with_commas(cols), with_commas(named));
    }
    problem.n = std::max<std::uint64_t>(problem.rows().count, 1) * named;
  }

  void add_forms(const Operation& operation, const Given& input,
                 std::vector<Problem>& problems) const {
    const bool has_rows = operation.parameter(kCols) != nullptr;
    for (const auto& settings :
         parameters_.values_for(operation, input.problem.types, &Parameter::defaults_in)) {
      Problem problem = input.problem;
      problem.op = operation.name;
      problem.settings.insert(problem.settings.begin(), settings.begin(), settings.end());
      if (has_rows && input.cols) give_rows(operation, *input.cols, problem);
      // An operation that nobody named does not get to refuse an empty input for all the others.
      if (!operations_are_named_ && problem.n == 0 &&
          (has_rows || bytes_of(operation.outputs_of(problem)) > 0)) {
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
  std::vector<Size> sizes_;
  const std::vector<InputFile>& files_;
  bool uses_families_;
};

}  // namespace

Size size_of(const ArrayFile& file) {
  return {file.n(), file.shape().size() > 1 ? std::optional(file.shape().back()) : std::nullopt};
}

std::string flattening_note(const std::vector<const Operation*>& operations) {
  return fmt::format("{} {} no rows, so an array of several dimensions is flattened",
                     operations.size() > 3 ? "most operations" : join(names_of(operations)),
                     operations.size() > 1 ? "have" : "has");
}

std::vector<InputFile> take_input_files(Names& input, Notes& notes) {
  std::vector<InputFile> files;
  std::set<std::string> seen;
  for (const std::string& path : input) {
    if (!names_a_file(path)) continue;
    for (ArrayFile& array : arrays_named(path, &notes)) {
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
