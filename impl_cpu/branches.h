#pragma once

namespace ulpgate::cpu {

// Left alone, compilers turn branches into vector selects, and `branchy` would be `branchless`.
template <class Integer>
Integer behind_a_branch(Integer value) {
  asm volatile("" : "+r"(value));
  return value;
}

}  // namespace ulpgate::cpu
