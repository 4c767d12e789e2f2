// Rules that let each bit of a value decide an answer alone.
#pragma once

#include <vector>

#include "validate/numbers/array.h"
#include "validate/numbers/float_format.h"

namespace ulpgate {

// What a rule makes. All cases go into one long array, where they meet a vector body. Enough of
// them for every bit also stand alone, where they meet the scalar tail.
template <class Case>
struct Cases {
  std::vector<Case> all{};
  std::vector<Case> alone{};

  void add(const Case& made, bool stands_alone = true) {
    all.push_back(made);
    if (stands_alone) alone.push_back(made);
  }
  void add(const Cases& more) {
    all.insert(all.end(), more.all.begin(), more.all.end());
    alone.insert(alone.end(), more.alone.begin(), more.alone.end());
  }

  // The long array goes on with its first cases again, so that its last are not in the tail.
  [[nodiscard]] std::size_t long_length() const { return all.empty() ? 0 : all.size() + 256; }
  [[nodiscard]] const Case& at(std::size_t i) const { return all[i % all.size()]; }
};

struct OperandPair {
  std::uint64_t x;
  std::uint64_t y;
};

using ValueCases = Cases<std::uint64_t>;
using PairCases = Cases<OperandPair>;

void add_arrays(Dtype dtype, const ValueCases& cases, std::vector<Array>& arrays);

// For each bit: two values that differ in it alone, and two whose lower bits all oppose it. They
// lie among the subnormals, the ordinary values and the NaNs, in both signs. As bits, x < y.
std::vector<OperandPair> key_neighbours(FloatFormat format);
// The members of those pairs.
ValueCases key_values(FloatFormat format);

// Each power of two to 2^66, plus and minus each lone bit, in both signs. Those next to 1 and
// below 2^`limit` stand alone.
ValueCases powers_and_lone_bits(FloatFormat format, int limit);

// Ties of the narrower float type `to`, plus and minus each lone bit that `from` has below them.
// The tie itself would round the other way. `from` is a float or an integer type.
ValueCases sticky_bits(Dtype from, FloatFormat to);

}  // namespace ulpgate
