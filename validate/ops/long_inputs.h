// Inputs of any length that are full of special and hard values, and cheap to make.
#pragma once

#include "validate/operation.h"

namespace ulpgate {

// What one operand is drawn from. The operands of one problem get the same places in their lists,
// so lists of equal length keep a hard pair together.
struct Ingredients {
  std::vector<std::uint64_t> specials;
  std::vector<std::uint64_t> hard;
  // Makes an ordinary value.
  std::function<std::uint64_t(Random&)> ordinary;
};

// Whether element `i`, whose random bits are `bits`, is special or hard. Stretches where half of
// them are alternate with stretches where a vector seldom holds more than one.
constexpr bool is_unusual(std::size_t i, std::uint64_t bits) {
  return bits >> ((i & 1024) == 0 ? 63 : 57) == 0;
}

// Puts each of `specials` at both ends of `x`, and around each place where threads may divide it.
void put_at_ends_and_seams(Array& x, const std::vector<std::uint64_t>& specials,
                           std::size_t operand = 0);

Array long_operand(Dtype dtype, std::size_t n, const Ingredients& ingredients,
                   std::size_t operand = 0);

// The problem with its settings and length, but with no family, seed or file.
Instance instance_at(const Problem& problem, std::vector<Array> inputs);

// For an operation with one input.
template <class Make>
Recipe recipe_for(const Problem& problem, const Make& make) {
  return [problem, make] {
    std::vector<Array> inputs;
    inputs.push_back(make());
    return instance_at(problem, std::move(inputs));
  };
}

}  // namespace ulpgate
