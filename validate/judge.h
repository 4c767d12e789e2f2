#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "core/names.h"
#include "validate/numbers/array.h"

namespace ulpgate {

struct Counterexample {
  std::size_t index = 0;
  // Of a complex element, the part that is wrong.
  std::uint64_t actual = 0;
  std::uint64_t expected = 0;
  // The part of the input that explains it.
  std::string input{};
  // Which of the operation's outputs it is in.
  std::size_t output = 0;
};

struct Findings {
  std::uint64_t mismatches = 0;
  std::optional<Counterexample> first{};
  // Only for operations that round.
  std::optional<double> max_err_ulp{};
  std::optional<std::uint64_t> flushed{};
  // The element with that error.
  std::size_t worst_index = 0;

  // Counts a wrong element, and calls `describe` if it is the earliest so far.
  template <class Describe>
  void add_mismatch(std::size_t index, const Describe& describe) {
    ++mismatches;
    if (!first || index < first->index) first = describe();
  }

  // Takes in the findings on what follows: a later stretch, or the next output.
  void add(const Findings& later);
};

// Holds one output against the contract, every element of it.
class Judge {
 public:
  virtual ~Judge() = default;

  [[nodiscard]] virtual Findings judge(ArrayView output, Ftz ftz) const = 0;
  // One right output; the contract may allow others.
  [[nodiscard]] virtual Array reference() const = 0;
};

// Calls `differs(i)` for each element whose bits are not those expected, in order.
template <class Differs>
void for_each_difference(ArrayView output, ArrayView expected, const Differs& differs) {
  constexpr std::size_t kStretch = 256;
  for (std::size_t begin = 0; begin < expected.size(); begin += kStretch) {
    const std::size_t count = std::min(kStretch, expected.size() - begin);
    if (same_bytes(output.slice(begin, count).bytes(), expected.slice(begin, count).bytes()))
      continue;
    for (std::size_t i = begin; i < begin + count; ++i) {
      if (output[i] != expected[i]) differs(i);
    }
  }
}

// The findings for an output that must equal `expected`. `input_of(i)` explains element i.
template <class InputOf>
Findings compare_exactly(ArrayView output, ArrayView expected, const InputOf& input_of) {
  Findings findings;
  for_each_difference(output, expected, [&](std::size_t i) {
    findings.add_mismatch(i, [&] {
      return Counterexample{i, output[i], expected[i], input_of(i)};
    });
  });
  return findings;
}

// One of the arrays that an operation reads.
struct Operand {
  std::string_view name{};
  ArrayView values{};
};
using Operands = std::vector<Operand>;

// x[3] = nan (0x7fc00000)
std::string element_text(Operand operand, std::size_t index);
// The same for each operand.
std::string operands_text(const Operands& operands, std::size_t index);

}  // namespace ulpgate
