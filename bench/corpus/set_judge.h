// Judges the outputs that another program left in a corpus folder.
#pragma once

#include "bench/corpus/corpus_index.h"
#include "ulpgate/variant.h"
#include "validate/numbers/array.h"

namespace ulpgate {

// The values in a .verdicts.npy file.
enum class ElementVerdict : std::uint8_t { right, right_with_ftz_on, wrong };

struct SetVerdict {
  std::uint64_t wrong_inputs = 0;
  std::uint64_t mismatches = 0;
  std::optional<double> max_err_ulp{};
  // The counterexample in the shortest wrong input.
  std::string detail{};
  // For each output, three arrays that line up with it. Of a wrong input to an operation that is
  // not element-wise, only the first wrong element is marked.
  std::vector<Array> expected{};
  std::vector<Array> verdicts{};
  std::vector<Array> conventions{};
};

// The counts are for the mode `ftz`, and the arrays are empty unless they are asked for. Throws a
// UsageError if the files do not fit the lengths.
SetVerdict judge_set(const std::filesystem::path& folder, const CorpusSet& set, Ftz ftz,
                     bool with_arrays);

}  // namespace ulpgate
