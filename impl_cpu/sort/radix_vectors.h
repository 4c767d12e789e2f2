// The radix sort's work in vectors.
#pragma once

#include "impl_cpu/sort/radix_workspace.h"

namespace ulpgate::cpu {

inline constexpr std::size_t kWidestVector = 16;

// Key is uint32_t or uint64_t.
template <class Key>
struct RadixSteps {
  // There must be a key.
  Bounds<Key> (*bounds_of)(std::span<const Key> keys);
  // Reads and writes up to a multiple of kWidestVector. A key may lie outside the digit's bins only
  // if its shift is not 0.
  void (*make_digits)(const Key* keys, std::size_t n, Digit<Key> digit, std::uint32_t* digits);
  // Sorts keys that fit the cache by dealing them into columns, or returns false if they are
  // spread too unevenly for that.
  bool (*sort_leaf)(std::span<Key> keys, Bounds<Key> bounds, const Workspace<Key>& workspace);
};

// For the best instructions.
template <class Key>
RadixSteps<Key> radix_steps();

}  // namespace ulpgate::cpu
