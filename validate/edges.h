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

// A run of ties this long overflows a 16-bit counter.
inline constexpr std::size_t kLongRun = (std::size_t{1} << 16) + 1;

// Makes any bits a value of either sign between 1/32 and 8, ten times as fast as a normal draw.
class Ordinary {
 public:
  explicit Ordinary(FloatFormat format)
      : mask_(format.sign_bit() | (8 * format.smallest_normal() - 1)),
        least_(format.from_double(0x1p-5)) {}

  std::uint64_t operator()(std::uint64_t bits) const { return (bits & mask_) + least_; }

 private:
  std::uint64_t mask_;
  std::uint64_t least_;
};

// The lengths of the arrays that one special value fills. A sort has a path for each dense length.
// An element-wise loop has only a body and tails, and the second list meets each of those.
std::vector<std::size_t> dense_lengths();
std::vector<std::size_t> tail_lengths();

// Every lane of the widest vector, and a tail.
inline constexpr std::size_t kPositions = 64 + 3;

// For each of `specials`: arrays of it alone at each of `lengths`, and arrays of `ordinary` values
// that hold it once, in each position.
std::vector<Array> specials_in_every_position(Dtype dtype,
                                              const std::vector<std::uint64_t>& specials,
                                              const std::vector<std::size_t>& lengths,
                                              const std::function<std::uint64_t()>& ordinary);

// All patterns of a type of up to 16 bits, shuffled.
Array every_pattern(Dtype dtype);

}  // namespace ulpgate
