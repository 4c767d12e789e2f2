#include "validate/edges.h"

#include <numeric>

#include "core/text.h"
#include "validate/numbers/random.h"

namespace ulpgate {

std::vector<std::uint64_t> special_values(FloatFormat format) {
  const std::vector<std::uint64_t> magnitudes{
      format.quiet_nan(),            // the NaN that programs make
      format.infinity(),             // beyond any finite padding
      0,                             // equal to its negation, with other bits
      1,                             // the smallest subnormal, which FTZ reads as zero
      format.smallest_normal() - 1,  // the last value that FTZ touches
      format.smallest_normal(),      // the first that it must leave alone
      format.from_double(1),         // an ordinary neighbour for the others
      format.infinity() - 1,         // the largest finite value, a favourite for padding
      format.infinity() + 1,         // a signalling NaN, which truncates to infinity
      format.sign_bit() - 1,         // the last NaN, whose key is all ones
  };
  std::vector<std::uint64_t> values;
  for (const std::uint64_t magnitude : magnitudes) {
    values.insert(values.end(), {magnitude, magnitude | format.sign_bit()});
  }
  return values;
}

void add_with_neighbours(FloatFormat format, double value, std::vector<std::uint64_t>& values) {
  const std::uint64_t bits = format.from_double(value);
  for (const std::uint64_t magnitude : {bits - 1, bits, bits + 1}) {
    add_once(values, format.magnitude(magnitude));
    add_once(values, format.magnitude(magnitude) | format.sign_bit());
  }
}

std::vector<std::size_t> corpus_lengths() {
  std::vector<std::size_t> lengths(kLongestDense + 1);
  std::iota(lengths.begin(), lengths.end(), 0);
  for (std::size_t power = 256; power <= 32768; power *= 2) {
    lengths.insert(lengths.end(), {power * 3 / 4 + 1, power - 1, power, power + 1});
  }
  // A prime, past 16-bit counters and indices.
  lengths.push_back(100'003);
  return lengths;
}

std::vector<std::size_t> dense_lengths() {
  std::vector<std::size_t> lengths(kLongestDense);
  std::iota(lengths.begin(), lengths.end(), 1);
  return lengths;
}

std::vector<std::size_t> tail_lengths() {
  std::vector<std::size_t> lengths = dense_lengths();
  std::erase_if(lengths, [](std::size_t n) { return n > 33 && (n + 1) % 64 > 3; });
  return lengths;
}

std::vector<Array> specials_in_every_position(Dtype dtype,
                                              const std::vector<std::uint64_t>& specials,
                                              const std::vector<std::size_t>& lengths,
                                              const std::function<std::uint64_t()>& ordinary) {
  std::vector<Array> arrays;
  for (const std::uint64_t special : specials) {
    for (const std::size_t n : lengths) {
      arrays.push_back(Array::generate(dtype, n, [&](std::size_t) { return special; }));
    }
    for (std::size_t position = 0; position < kPositions; ++position) {
      arrays.push_back(Array::generate(
          dtype, kPositions, [&](std::size_t i) { return i == position ? special : ordinary(); }));
    }
  }
  return arrays;
}

Array every_pattern(Dtype dtype) {
  std::vector<std::uint64_t> patterns(std::size_t{1} << info_of(dtype).bits);
  std::iota(patterns.begin(), patterns.end(), 0);
  Random(kCorpusSeed).shuffle(patterns);
  return Array::of(dtype, patterns);
}

}  // namespace ulpgate
