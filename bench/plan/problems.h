// From selectors to problems. Everything here throws a UsageError.
#pragma once

#include "bench/input/array_file.h"
#include "bench/input/quantities.h"
#include "bench/plan/selectors.h"

namespace ulpgate {

class Operation;

struct InputFile {
  ArrayFile file;
  std::string name = file.input_name();
};

Size size_of(const ArrayFile& file);
std::string flattening_note(const std::vector<const Operation*>& operations);

// Opens the paths among `input`, and takes them out of it.
std::vector<InputFile> take_input_files(Names& input, Notes& notes);

struct PresetProblems {
  std::vector<Problem> all{};
  // Those of them that are too large to be worth a CPU's time.
  std::vector<Problem> for_gpus_only{};
};

PresetProblems preset_problems(std::string_view preset);

// The cross product of what is named, with each operation's defaults for the rest.
std::vector<Problem> cross_problems(const ProblemSelectors& selectors,
                                    const std::vector<InputFile>& files, Notes& notes);

// Each operation, types and settings that the selectors allow. Unlike in a run, an axis that is not
// named takes all its values.
std::vector<Problem> corpus_kinds(ProblemSelectors selectors);

// For values that the user gives. A parameter that is not named takes the last of its defaults.
Problem one_problem(const Operation& operation, ProblemSelectors selectors);

}  // namespace ulpgate
