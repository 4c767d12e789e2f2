#include "validate/ops/operand_corpus.h"

#include <cmath>
#include <numbers>

#include "core/text.h"
#include "validate/edges.h"
#include "validate/numbers/soft_arithmetic.h"
#include "validate/ops/elementwise.h"
#include "validate/ops/long_inputs.h"

namespace ulpgate {
namespace {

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

std::vector<Instance> corpus_of_one_operand(const Problem& kind) {
  const Dtype dtype = kind.types.dtype;
  const FloatFormat format = format_of(dtype);
  const std::vector<std::uint64_t> specials = special_values(format);
  Random random(kCorpusSeed);
  const Ordinary ordinary(format);
  std::vector<Array> arrays = specials_in_every_position(dtype, specials, tail_lengths(),
                                                         [&] { return ordinary(random.bits()); });
  add_arrays(dtype, key_values(format), arrays);
  for (const std::size_t n : corpus_lengths()) {
    arrays.push_back(Array::generate(dtype, n, [&](std::size_t) {
      return random.below(2) == 0 ? random.pick(specials) : random.bits();
    }));
  }
  if (size_of(dtype) == 2) arrays.push_back(every_pattern(dtype));
  return instances_of(kind, std::move(arrays));
}

// The pairs of two operands, and for three operands a third value beside each.
class TupleCorpus {
 public:
  TupleCorpus(const Problem& kind, bool has_third, PairRule hard_pairs)
      : kind_(kind), format_(format_of(kind.types.dtype)), has_third_(has_third) {
    add_every_pair_of_hard_values();
    add_cases(hard_pairs(format_));
    add_specials_in_every_position();
    for (const std::size_t n : corpus_lengths()) add(n, [&](std::size_t) { return any_pair(); });
    if (size_of(kind.types.dtype) == 2) add_every_pattern();
    if (has_third) add_every_hard_triple();
  }

  std::vector<Instance> take() { return std::move(instances_); }

 private:
  struct Tuple {
    std::uint64_t x;
    std::uint64_t y;
    std::optional<std::uint64_t> z{};
  };

  template <class MakeTuple>
  void add(std::size_t n, MakeTuple make_tuple) {
    std::vector<Tuple> tuples(n);
    for (std::size_t i = 0; i < n; ++i) tuples[i] = make_tuple(i);
    Instance& added = instances_.emplace_back(Instance{kind_});
    added.problem.n = n;
    const auto add_operand = [&](auto of) {
      added.inputs.push_back(
          Array::generate(kind_.types.dtype, n, [&](std::size_t i) { return of(tuples[i]); }));
    };
    add_operand([](const Tuple& tuple) { return tuple.x; });
    add_operand([](const Tuple& tuple) { return tuple.y; });
    if (!has_third_) return;
    add_operand([&](const Tuple& tuple) { return tuple.z ? *tuple.z : third_for(tuple); });
  }

  std::uint64_t ordinary() { return ordinary_(random_.bits()); }

  Tuple any_pair() {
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

  std::uint64_t third_for(const Tuple& pair) {
    const std::uint64_t x = pair.x & format_.all_bits();
    const std::uint64_t y = pair.y & format_.all_bits();
    const std::uint64_t nudge = random_.bits() & (format_.sign_bit() | 1);
    switch (random_.below(5)) {
      case 0: return random_.pick(hard_);
      case 1: return random_.bits();
      // These cancel a product or a sum, and leave what rounding it has lost.
      case 2: return soft::multiply(format_, x, y).bits ^ nudge;
      case 3: return soft::add(format_, x, y).bits ^ nudge;
      default: return ordinary();
    }
  }

  // Alone, a pair meets the scalar tail; among the others, the vector body.
  void add_every_pair_of_hard_values() {
    const auto pair = [&](std::size_t k) {
      return Tuple{hard_[k / hard_.size() % hard_.size()], hard_[k % hard_.size()]};
    };
    const std::size_t count = hard_.size() * hard_.size();
    for (std::size_t k = 0; k < count; ++k) add(1, [&](std::size_t) { return pair(k); });
    add(2 * count, pair);
  }

  void add_cases(const PairCases& cases) {
    const auto pair = [&](std::size_t i) { return Tuple{cases.at(i).x, cases.at(i).y}; };
    for (const OperandPair& each : cases.alone) {
      add(1, [&](std::size_t) { return Tuple{each.x, each.y}; });
    }
    add(cases.long_length(), pair);
    if (!has_third_) return;
    // The third operand meets each of the others, and their product, as the second did the first.
    const std::uint64_t one = format_.from_double(1);
    add(cases.long_length(), [&](std::size_t i) { return Tuple{pair(i).x, one, pair(i).y}; });
    add(cases.long_length(), [&](std::size_t i) { return Tuple{one, pair(i).x, pair(i).y}; });
    for (const OperandPair& each : cases.alone) {
      add(1, [&](std::size_t) { return Tuple{each.x, one, each.y}; });
    }
  }

  // In arrays short enough for a counterexample to be typed, and then all in one.
  void add_every_hard_triple() {
    const std::size_t count = hard_.size();
    const auto triple = [&](std::size_t k) {
      return Tuple{hard_[k / count / count % count], hard_[k / count % count], hard_[k % count]};
    };
    constexpr std::size_t kShort = 19;
    for (std::size_t first = 0; first < count * count * count; first += kShort) {
      add(kShort, [&](std::size_t i) { return triple(first + i); });
    }
    add(count * count * count, triple);
  }

  void add_specials_in_every_position() {
    const std::vector<std::uint64_t> specials = special_values(format_);
    for (const std::uint64_t special : specials) {
      for (const std::size_t n : tail_lengths()) {
        add(n, [&](std::size_t i) {
          return Tuple{special, specials[(i + 3 * n) % specials.size()]};
        });
      }
      for (std::size_t position = 0; position < kPositions; ++position) {
        add(kPositions, [&](std::size_t i) {
          Tuple tuple{i == position ? special : ordinary(),
                      i == (position + kPositions / 2) % kPositions ? special : ordinary()};
          if (i == (position + kPositions / 4) % kPositions) tuple.z = special;
          return tuple;
        });
      }
    }
  }

  void add_every_pattern() {
    const Array patterns = every_pattern(kind_.types.dtype);
    const ArrayView all = patterns.view();
    const auto after = [&](std::size_t i) { return all[(i + 1) % all.size()]; };
    add(all.size(), [&](std::size_t i) { return Tuple{all[i], after(i), after(i + 1)}; });
    add(all.size(), [&](std::size_t i) { return Tuple{all[i], all[i] + random_.below(2)}; });
  }

  Problem kind_;
  FloatFormat format_;
  bool has_third_;
  std::vector<std::uint64_t> hard_ = hard_operands(format_);
  Ordinary ordinary_{format_};
  Random random_{kCorpusSeed};
  std::vector<Instance> instances_;
};

}  // namespace

std::vector<Instance> corpus_of_operands(const Problem& kind, std::size_t operands,
                                         PairRule hard_pairs) {
  if (operands == 1) return corpus_of_one_operand(kind);
  return TupleCorpus(kind, operands == 3, hard_pairs).take();
}

Instance long_operands(const Problem& problem, std::size_t operands, PairRule hard_pairs) {
  const FloatFormat format = format_of(problem.types.dtype);
  const PairCases pairs = (operands == 1 ? hard_comparisons : hard_pairs)(format);
  std::vector<Array> inputs;
  for (std::size_t operand = 0; operand < operands; ++operand) {
    Ingredients ingredients{
        special_values(format), {}, [ordinary = Ordinary(format)](Random& random) {
          return ordinary(random.bits());
        }};
    for (const auto [x, y] : pairs.alone) ingredients.hard.push_back(operand == 0 ? x : y);
    inputs.push_back(long_operand(problem.types.dtype, problem.n, ingredients, operand));
  }
  return instance_at(problem, std::move(inputs));
}

std::vector<Instance> corpus_of_a_function(const Problem& kind) {
  const Dtype dtype = kind.types.dtype;
  const FloatFormat format = format_of(dtype);
  std::vector<Array> arrays;
  for (const std::uint64_t value : hard_operands(format))
    arrays.push_back(Array::of(dtype, {value}));
  for (int exponent = format.tiny_exponent(); exponent <= format.max_exponent(); ++exponent) {
    std::vector<std::uint64_t> values;
    add_with_neighbours(format, std::ldexp(1.0, exponent), values);
    arrays.push_back(Array::of(dtype, values));
  }
  add_arrays(dtype, powers_and_lone_bits(format, format.fraction_bits), arrays);
  Random random(kCorpusSeed);
  for (int exponent = -12; exponent <= 10; ++exponent) {
    arrays.push_back(Array::generate(dtype, 4099, [&](std::size_t) {
      return format.from_double(std::ldexp(random.normal(), exponent));
    }));
  }
  return instances_of(kind, std::move(arrays));
}

}  // namespace ulpgate
