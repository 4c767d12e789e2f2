#pragma once

namespace ulpgate::cpu {

// Left alone, compilers turn branches into vector selects, and `branchy` would be `branchless`.
template <class Integer>
Integer behind_a_branch(Integer value) {
  asm volatile("" : "+r"(value));
  return value;
}

// In place of ByMasks, for the formulas that take either.
struct ByBranches {
  template <class Bits>
  static Bits choose(bool is_special, Bits special, Bits usual) {
    if (is_special) return behind_a_branch(special);
    return usual;
  }
};

}  // namespace ulpgate::cpu
