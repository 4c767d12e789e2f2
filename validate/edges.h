// The values and lengths that edge corpora are made of.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "validate/numbers/array.h"
#include "validate/numbers/float_format.h"

namespace ulpgate {

// The corpus does not follow --seed, so that `conforms` means the same in every run.
inline constexpr std::uint64_t kCorpusSeed = 754;

// Each kind of float, in both signs.
std::vector<std::uint64_t> special_values(FloatFormat format);

// Adds `value`, rounded, and the floats on each side of it, in both signs.
void add_with_neighbours(FloatFormat format, double value, std::vector<std::uint64_t>& values);

// Every length up to this is tried: two unrolled 512-bit vectors of bytes, and a tail.
inline constexpr std::size_t kLongestDense = 130;

// The dense lengths, then lengths around each power of two, where tiles end and algorithms and
// thread counts switch. In ascending order.
std::vector<std::size_t> corpus_lengths();

// For each of `specials`: arrays of it alone at every dense length, which puts it in every vector
// body and every tail; and arrays of `ordinary` values that hold it once, in each position.
std::vector<Array> specials_in_every_position(Dtype dtype,
                                              const std::vector<std::uint64_t>& specials,
                                              const std::function<std::uint64_t()>& ordinary);

// All 65,536 patterns of a 16-bit type, shuffled.
Array every_pattern(Dtype dtype);

}  // namespace ulpgate
