#include "bench/plan/problems.h"

#include <set>

#include "bench/input/quantities.h"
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

// The values named for one axis, each of which some selected operation must offer.
template <class T>
class NamedAxis {
 public:
  NamedAxis(std::string_view flag, const Names& names, Choices<T> Axes::*axis,
            const Operations& operations)
      : axis_(axis) {
    std::vector<T> offered;
    for (const Operation* operation : operations) {
      const Axes axes = operation->axes();
      for (const T& value : (axes.*axis).all) add_once(offered, value);
    }
    if (offered.empty() && !names.empty()) {
      throw UsageError("{} does not apply to {}", flag, list_of(operations));
    }
    for (const std::string& name : names) add_once(named_, choose(flag, name, offered));
  }

  [[nodiscard]] bool is_lacking_in(const Axes& axes) const {
    return !named_.empty() && (axes.*axis_).all.empty();
  }

  // One unset value if the operation lacks the axis.
  [[nodiscard]] std::vector<std::optional<T>> values_for(const Axes& axes) const {
    const Choices<T>& choices = axes.*axis_;
    if (choices.all.empty()) return {std::nullopt};
    std::vector<std::optional<T>> values;
    for (const T& value : named_.empty() ? choices.defaults : named_) {
      if (contains(choices.all, value)) values.emplace_back(value);
    }
    return values;
  }

 private:
  Choices<T> Axes::*axis_;
  std::vector<T> named_;
};

std::optional<RangeBounds> bounds_of(const ProblemSelectors& selectors) {
  if (!selectors.start && !selectors.stop && !selectors.step) return std::nullopt;
  if (!selectors.start || !selectors.stop || !selectors.step) {
    throw UsageError("a range needs all of --start, --stop and --step");
  }
  return RangeBounds{parse_real("--start", *selectors.start), parse_real("--stop", *selectors.stop),
                     parse_real("--step", *selectors.step)};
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
        order_("--order", selectors.order, &Axes::order, operations_),
        direction_("--direction", selectors.direction, &Axes::direction, operations_),
        family_("--input", selectors.input, &Axes::input, operations_),
        lengths_(lengths_of(selectors.n)),
        files_(files),
        bounds_(bounds_of(selectors)),
        uses_families_(!selectors.input.empty() || (files.empty() && !bounds_)) {
    if (!uses_families_ && !selectors.n.empty()) {
      throw UsageError(
          "--n does not apply to a file or to --start, --stop and --step, which set "
          "their own length");
    }
    if (!files.empty() && !some_operation(true)) {
      throw UsageError("{} reads no array; give --start, --stop and --step", list_of(operations_));
    }
    if (bounds_ && !some_operation(false)) {
      throw UsageError("--start, --stop and --step do not apply to {}", list_of(operations_));
    }
  }

  std::vector<Problem> problems(Notes& notes) const {
    std::vector<Problem> problems;
    Notes left_out;
    for (const Operation* operation : operations_) {
      const Axes axes = operation->axes();
      // Without --op, naming an axis means the operations that have it.
      if (!operations_are_named_ && lacks_named_axis(axes)) continue;
      const std::size_t before = problems.size();
      for (const Problem& input : inputs_for(axes)) add_forms(*operation, axes, input, problems);
      if (operations_are_named_ && problems.size() == before) {
        left_out.push_back(fmt::format("{} is left out: {}", operation->name(), offer_of(axes)));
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

 private:
  [[nodiscard]] bool some_operation(bool reads_array) const {
    return std::any_of(operations_.begin(), operations_.end(), [&](const Operation* operation) {
      return (operation->axes().operands > 0) == reads_array;
    });
  }

  [[nodiscard]] bool lacks_named_axis(const Axes& axes) const {
    return types_.is_lacking_in(axes) || order_.is_lacking_in(axes) ||
           direction_.is_lacking_in(axes);
  }

  // What an operation has on the axis that ruled it out.
  [[nodiscard]] std::string offer_of(const Axes& axes) const {
    if (order_.values_for(axes).empty()) return "its orders are " + join(names_of(axes.order.all));
    const bool has_input =
        uses_families_ ? !family_.values_for(axes).empty() : (axes.operands == 0) == files_.empty();
    return has_input ? "its types are " + types_text(axes)
                     : "its inputs are " + join(axes.input.all);
  }

  // Problems with only their types and their input filled in.
  [[nodiscard]] std::vector<Problem> inputs_for(const Axes& axes) const {
    std::vector<Problem> inputs;
    for (const Types types : types_.values_for(axes)) {
      if (bounds_ && axes.operands == 0) inputs.push_back({.types = types, .bounds = bounds_});
      if (!uses_families_) continue;
      for (const auto& family : family_.values_for(axes)) {
        for (const std::uint64_t n : lengths_) {
          inputs.push_back({.types = types, .input = *family, .n = n});
        }
      }
    }
    if (axes.operands == 0) return inputs;
    for (const auto& [file, name] : files_) {
      for (const Types types : types_.values_for(axes, file)) {
        inputs.push_back({.types = types, .input = name, .n = file.n(), .path = file.path()});
      }
    }
    return inputs;
  }

  void add_forms(const Operation& operation, const Axes& axes, Problem problem,
                 std::vector<Problem>& problems) const {
    // An operation that nobody named does not get to refuse an empty input for all the others.
    if (!operations_are_named_ && problem.n == 0 && operation.output_length(problem) > 0) return;
    problem.op = operation.name();
    for (const auto& order : order_.values_for(axes)) {
      for (const auto& direction : direction_.values_for(axes)) {
        problem.order = order;
        problem.direction = direction;
        operation.settle(problems.emplace_back(problem));
      }
    }
    if (problems.size() > kMaxCases) {
      throw UsageError("the selection is past the limit of {}", counted(kMaxCases, "case"));
    }
  }

  Operations operations_;
  bool operations_are_named_;
  NamedTypes types_;
  NamedAxis<Order> order_;
  NamedAxis<Direction> direction_;
  NamedAxis<std::string> family_;
  std::vector<std::uint64_t> lengths_;
  const std::vector<InputFile>& files_;
  std::optional<RangeBounds> bounds_;
  bool uses_families_;
};

}  // namespace

std::vector<InputFile> take_input_files(Names& input) {
  std::vector<InputFile> files;
  std::set<std::string> seen;
  for (const std::string& path : input) {
    if (!names_a_file(path)) continue;
    InputFile file{NpyFile(path)};
    if (seen.insert(file.name).second) files.push_back(std::move(file));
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
    for (const Problem& problem : operation->gpu_preset(chosen)) {
      operation->settle(problems.all.emplace_back(problem));
      problems.for_gpus_only.push_back(problems.all.back());
    }
  }
  return problems;
}

std::vector<Problem> cross_problems(const ProblemSelectors& selectors,
                                    const std::vector<InputFile>& files, Notes& notes) {
  return CrossProduct(selectors, files).problems(notes);
}

}  // namespace ulpgate
