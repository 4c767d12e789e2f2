// All that the harness knows of an operation.
#pragma once

#include <functional>
#include <memory>

#include "validate/convention.h"
#include "validate/declaration.h"
#include "validate/judge.h"

namespace ulpgate {

enum class Preset : std::uint8_t { quick, full };

// A problem with its input.
struct Instance {
  Problem problem{};
  std::vector<Array> inputs{};
};

// Of an operation on rows.
Instance row_alone(const Instance& instance, std::size_t row);

using Recipe = std::function<Instance()>;

// An instance with an output that was made elsewhere.
struct Answer {
  Instance instance{};
  Array out{};

  [[nodiscard]] ArrayView x() const { return instance.inputs.front().view(); }
};

struct Reading {
  Convention convention;
  // What the contract must accept if the answer follows the convention; none if it cannot.
  std::optional<Answer> (*read)(const Answer&);
};
using Readings = std::vector<Reading>;

// One for each output.
using Judges = std::vector<std::unique_ptr<Judge>>;

template <class... Made>
Judges judges(Made... made) {
  Judges all;
  (all.push_back(std::move(made)), ...);
  return all;
}

class Operation : public Declaration {
 public:
  explicit Operation(Declaration declaration) : Declaration(std::move(declaration)) {}
  virtual ~Operation() = default;

  [[nodiscard]] virtual std::vector<Problem> preset(Preset preset) const = 0;
  // What a GPU runs besides: the sizes that it needs to reach its speed.
  [[nodiscard]] std::vector<Problem> gpu_preset(Preset preset) const;
  // Those that `full` has and `quick` has not.
  [[nodiscard]] virtual std::vector<Problem> largest_problems() const { return {}; }

  // Throws a UsageError if a user has defined it so that it cannot work.
  virtual void check_definition() const {}
  // Fills in what follows from the axes. Throws a UsageError for what the contract refuses.
  virtual void settle(Problem& /*problem*/) const {}

  // The most that making the inputs and the judges take beside the inputs themselves.
  [[nodiscard]] virtual std::uint64_t working_bytes(const Problem& problem) const {
    return bytes_of(outputs_of(problem));
  }
  // What a kernel's call holds as its parameters: by default, the values of the settings.
  [[nodiscard]] virtual std::vector<double> arguments(const Problem& problem) const;
  [[nodiscard]] virtual Names argument_names() const;

  // One input of the family `problem.input`. Each is asked for with a seed of its own.
  [[nodiscard]] virtual Array generate(const Problem& problem, std::size_t input) const = 0;
  // The edge corpus of a kind, for any values of the parameters that are varied in it.
  [[nodiscard]] virtual std::vector<Instance> corpus(const Problem& kind) const = 0;
  // What the corpus must also have at a length that is timed. Each input has all of the problem's
  // settings but its bounds, and is made only when its turn comes, since it may be large.
  [[nodiscard]] virtual std::vector<Recipe> corpus_at(const Problem& /*problem*/) const {
    return {};
  }
  // The judges may keep the views.
  [[nodiscard]] virtual Judges make_judges(const Problem& problem,
                                           const Operands& operands) const = 0;
  // Where checking outputs is far cheaper than finding them: whether they are right. The judges
  // are made only if this says no.
  [[nodiscard]] virtual bool vouches(const Problem& /*problem*/, const Operands& /*operands*/,
                                     const Views& /*written*/) const {
    return false;
  }
  // Where right outputs can differ by more than rounding and the signs and payloads of zeros and
  // NaNs: what they stand for, in which they cannot.
  [[nodiscard]] virtual std::optional<Array> answer_in(const Problem& /*problem*/,
                                                       const Operands& /*operands*/,
                                                       ArrayView /*output*/) const {
    return std::nullopt;
  }
  // The conventions that may explain a wrong output, the most specific first.
  [[nodiscard]] virtual Readings readings() const { return {}; }
  // For `check --exhaustive`, which numbers the elements of all inputs. None if there are more than
  // 2^32.
  [[nodiscard]] virtual std::optional<std::uint64_t> count_inputs(const Problem& /*kind*/) const {
    return std::nullopt;
  }
  // With any others that they cannot stand without.
  [[nodiscard]] virtual Instance inputs_from(const Problem& /*kind*/, std::uint64_t /*first*/,
                                             std::size_t /*count*/) const {
    throw std::logic_error("its inputs are not numbered");
  }
  // What `eval` should say of a right output that would surprise.
  [[nodiscard]] virtual Names remarks_on(const Problem& /*problem*/,
                                         ArrayView /*reference*/) const {
    return {};
  }

  [[nodiscard]] Instance generate_instance(const Problem& problem) const;
  // Shortest first, and with each value of every varied parameter that `kind` leaves unset.
  [[nodiscard]] std::vector<Instance> edge_corpus(const Problem& kind) const;
};

// An operation registers itself with a static object of this type. Lists go by `position`.
struct OperationRegistration {
  OperationRegistration(int position, std::unique_ptr<Operation> operation);
};

using Operations = std::vector<const Operation*>;
Operations all_operations();
Names names_of(const Operations& operations);

// Throws a UsageError that lists the operations.
const Operation& operation_named(std::string_view name);

// Registration runs before main and cannot report, so main asks. Throws a UsageError for a
// malformed name, a name that is taken, and a kernel of an operation that does not exist.
void check_registrations();

}  // namespace ulpgate
