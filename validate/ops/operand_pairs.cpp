#include "validate/ops/operand_pairs.h"

#include <cmath>
#include <numbers>

#include "core/text.h"
#include "validate/edges.h"

namespace ulpgate {
namespace {

using Pair = std::pair<std::uint64_t, std::uint64_t>;

// Values whose sums, products and quotients fall on and beside rounding ties and the limits.
std::vector<std::uint64_t> hard_operands(FloatFormat format) {
  std::vector<std::uint64_t> values = special_values(format);
  const int precision = format.fraction_bits + 1;
  for (const double value : {
           1.0,                          // cancels; takes the smallest normal just below itself
           0.5,                          // halves an odd subnormal into a tie
           std::ldexp(1.0, -precision),  // half an ulp of 1
           std::ldexp(1.0, format.max_exponent() - precision),  // just overflows the largest value
       }) {
    add_with_neighbours(format, value, values);
  }
  // Quotients that a reciprocal gets wrong, products that tie, and where exp(x) overflows f32.
  for (const double value : {3.0, 1.5, 10.0, 89.0, -104.0, -std::numbers::ln2}) {
    add_once(values, format.from_double(value));
  }
  add_once(values, std::uint64_t{3});
  return values;
}

class PairCorpus {
 public:
  explicit PairCorpus(const Problem& kind) : kind_(kind), format_(format_of(kind.types.dtype)) {
    add_every_hard_pair();
    add_specials_in_every_position();
    for (const std::size_t n : corpus_lengths()) add(n, [&](std::size_t) { return any_pair(); });
    if (size_of(kind.types.dtype) == 2) add_every_pattern();
  }

  std::vector<Instance> take() { return std::move(instances_); }

 private:
  template <class MakePair>
  void add(std::size_t n, MakePair make_pair) {
    std::vector<Pair> pairs(n);
    for (std::size_t i = 0; i < n; ++i) pairs[i] = make_pair(i);
    const Dtype dtype = kind_.types.dtype;
    instances_.push_back(
        {kind_, Array::generate(dtype, n, [&](std::size_t i) { return pairs[i].first; }),
         Array::generate(dtype, n, [&](std::size_t i) { return pairs[i].second; })});
    instances_.back().problem.n = n;
  }

  std::uint64_t ordinary() { return format_.from_double(random_.normal()); }

  Pair any_pair() {
    const std::uint64_t bits = random_.bits();
    switch (random_.below(5)) {
      case 0: return {random_.pick(hard_), random_.pick(hard_)};
      case 1: return {bits, random_.bits()};
      // Equal but for the sign and the last few bits.
      case 2: return {bits, bits ^ (random_.bits() & (format_.sign_bit() | 3))};
      // In the last two binades or below them, where results are subnormal.
      case 3:
        return {bits & (format_.sign_bit() | (4 * format_.smallest_normal() - 1)), ordinary()};
      default: return {ordinary(), ordinary()};
    }
  }

  // Alone, a pair meets the scalar tail; among the others, the vector body.
  void add_every_hard_pair() {
    const auto pair = [&](std::size_t k) {
      return Pair{hard_[k / hard_.size() % hard_.size()], hard_[k % hard_.size()]};
    };
    const std::size_t count = hard_.size() * hard_.size();
    for (std::size_t k = 0; k < count; ++k) add(1, [&](std::size_t) { return pair(k); });
    add(2 * count, pair);
  }

  void add_specials_in_every_position() {
    const std::vector<std::uint64_t> specials = special_values(format_);
    // Every lane of the widest vector, and a tail.
    constexpr std::size_t kLength = 64 + 3;
    for (const std::uint64_t special : specials) {
      for (std::size_t n = 1; n <= kLongestDense; ++n) {
        add(n, [&](std::size_t i) {
          return Pair{special, specials[(i + 3 * n) % specials.size()]};
        });
      }
      for (std::size_t position = 0; position < kLength; ++position) {
        add(kLength, [&](std::size_t i) {
          return Pair{i == position ? special : ordinary(),
                      i == (position + kLength / 2) % kLength ? special : ordinary()};
        });
      }
    }
  }

  void add_every_pattern() {
    const Array patterns = every_pattern(kind_.types.dtype);
    const ArrayView all = patterns.view();
    add(all.size(), [&](std::size_t i) { return Pair{all[i], all[(i + 1) % all.size()]}; });
    add(all.size(), [&](std::size_t i) { return Pair{all[i], all[i] + random_.below(2)}; });
  }

  Problem kind_;
  FloatFormat format_;
  std::vector<std::uint64_t> hard_ = hard_operands(format_);
  Random random_{kCorpusSeed};
  std::vector<Instance> instances_;
};

}  // namespace

std::vector<Instance> corpus_of_pairs(const Problem& kind) { return PairCorpus(kind).take(); }

}  // namespace ulpgate
