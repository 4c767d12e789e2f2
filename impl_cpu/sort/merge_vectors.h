// The merge sort's work in vectors. Its keys are signed, since AVX2 compares no others.
#pragma once

#include <cstdint>
#include <span>

namespace ulpgate::cpu {

// Key is int32_t or int64_t.
template <class Key>
struct MergeSteps {
  // The length of the runs that `make_runs` leaves.
  std::size_t first_width;
  void (*make_runs)(std::span<Key> keys);
  // Both runs are parts of one array.
  void (*merge)(std::span<const Key> left, std::span<const Key> right, Key* out);
  // Merges all neighbouring runs of `width` keys.
  void (*pass)(std::span<const Key> from, Key* to, std::size_t width);
};

// For the best instructions.
template <class Key>
MergeSteps<Key> merge_steps();

}  // namespace ulpgate::cpu
