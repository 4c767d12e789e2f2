// What `eval` is given: a problem with its input, and perhaps a claim.
#pragma once

#include <map>

#include "bench/input/value_list.h"
#include "bench/plan/selectors.h"
#include "validate/operation.h"

namespace ulpgate {

// Every output is held and printed, so a longer input gets only its claim judged.
inline constexpr std::uint64_t kMostValuesOfEval = std::uint64_t{1} << 20;

// Lists or the names of files, by flag, without its dashes.
using TextsBy = std::map<std::string, std::string>;

// One for each output, or none. What was read from a file has no words.
using Claim = std::vector<ValueList>;

struct GivenValues {
  Instance instance{};
  Claim claim{};
};

// claim for an operation's first output, and claim-NAME for each of the others.
Names claim_flags(const Operation& operation);

// Throws a UsageError.
GivenValues read_given(const Operation& operation, ProblemSelectors selectors,
                       const TextsBy& operands, const TextsBy& claims, Notes& notes);

}  // namespace ulpgate
