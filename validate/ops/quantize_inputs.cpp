#include "validate/ops/quantize_inputs.h"

#include "ulpgate/exact.h"
#include "validate/edges.h"
#include "validate/ops/bit_rules.h"

namespace ulpgate {
namespace {

class BlockMaker {
 public:
  explicit BlockMaker(Types types)
      : dtype_(types.dtype), from_(format_of(dtype_)), to_(format_of(types.to.value())) {
    for (std::uint64_t code = 0; code <= to_.largest(); ++code) {
      const Unpacked below = to_.unpack(code);
      const std::uint64_t tie = kF32.round({false, 2 * below.significand + 1, below.exponent - 1});
      quotients_.insert(quotients_.end(), {kF32.round(below), tie});
    }
    for (const std::uint64_t bits : sticky_bits(dtype_, to_).all)
      sticky_.push_back(kF32.convert(from_, from_.magnitude(bits)));

    // In each binade, the values at which either rule changes the scale.
    const Unpacked limit = to_.unpack(to_.largest());
    for (int exponent = from_.tiny_exponent(); exponent <= from_.max_exponent(); ++exponent) {
      const std::uint64_t power = from_.round({false, 1, exponent});
      const std::uint64_t fit =
          from_.round({false, limit.significand, exponent - to_.fraction_bits});
      leaders_.insert(leaders_.end(), {power - 1, power, fit, fit + 1});
    }
    const std::uint64_t fit = from_.round(limit);
    for (std::uint64_t bit = 1; fit % (2 * bit) == 0; bit *= 2) leaders_.push_back(fit + bit);
    leaders_.push_back(from_.largest());
  }

  [[nodiscard]] const std::vector<std::uint64_t>& leaders() const { return leaders_; }

  // No element is greater than `leader`, which has the place `at`.
  void add_block(std::uint64_t leader, std::size_t at, std::size_t length, Array& to) {
    to.append(Array::generate(dtype_, length, [&](std::size_t i) {
                return (i == at ? leader : under(leader)) | (random_.bits() & from_.sign_bit());
              }).view());
  }

  Array blocks(std::size_t n) {
    Array all{dtype_};
    while (all.size() < n) {
      const std::size_t length = std::min(kScaledBlock, n - all.size());
      const bool is_special = random_.below(16) == 0;
      add_block(from_.magnitude(random_.pick(is_special ? specials_ : leaders_)),
                random_.below(length), length, all);
    }
    return all;
  }

 private:
  std::uint64_t under(std::uint64_t leader) {
    const std::uint64_t way = random_.below(8);
    if (leader == 0 || way == 0) return 0;
    if (way == 1) return random_.below(leader);
    const int scale = std::max(from_.unpack(leader).leading() - to_.max_exponent(), -127);
    Unpacked value = kF32.unpack(random_.pick(way == 2 ? sticky_ : quotients_));
    value.exponent += scale + static_cast<int>(random_.below(2));
    const std::uint64_t nudged =
        std::max<std::uint64_t>(from_.round(value), 1) + (way == 3 ? 1 : 0) - (way == 4 ? 1 : 0);
    return nudged <= leader ? nudged : leader - random_.below(2);
  }

  Dtype dtype_;
  FloatFormat from_;
  FloatFormat to_;
  std::vector<std::uint64_t> specials_ = special_values(from_);
  // As bits of f32: the codes' values and the ties, and the ties with one far bit.
  std::vector<std::uint64_t> quotients_;
  std::vector<std::uint64_t> sticky_;
  std::vector<std::uint64_t> leaders_;
  Random random_{kCorpusSeed};
};

}  // namespace

std::vector<Array> quantize_corpus(Types types) {
  const Dtype dtype = types.dtype;
  const FloatFormat format = format_of(dtype);
  Random random(kCorpusSeed);
  const Ordinary ordinary(format);
  std::vector<Array> arrays = specials_in_every_position(
      dtype, special_values(format), {1, 2, 32, 33, 64}, [&] { return ordinary(random.bits()); });
  BlockMaker maker(types);
  // Alone, a leader meets the code for a short block, and makes a short counterexample.
  Array all{dtype};
  for (const std::uint64_t leader : maker.leaders()) {
    arrays.push_back(Array::of(dtype, {leader}));
    maker.add_block(leader, all.size() / kScaledBlock % kScaledBlock, kScaledBlock, all);
  }
  arrays.push_back(std::move(all));
  for (std::size_t i = 0; i < 256; ++i)
    maker.add_block(random.pick(maker.leaders()), 0, 3, arrays.emplace_back(Array{dtype}));
  for (const std::size_t n : corpus_lengths()) arrays.push_back(maker.blocks(n));
  return arrays;
}

Array hard_blocks(Types types, std::size_t n) {
  // A prime count, so that no two threads or tiles see the same.
  constexpr std::size_t kBlocks = 4099;
  const Array some = BlockMaker(types).blocks(std::min(n, kBlocks * kScaledBlock));
  return Array::tabulate(
      types.dtype, n, [x = some.view()](std::size_t i) { return x[i % (kBlocks * kScaledBlock)]; });
}

// The values go by twice for each magnitude, which takes a block's first place and then its last.
Array every_pair_in_blocks(Dtype dtype, std::uint64_t first, std::size_t count) {
  return Array::generate(dtype, count, [first](std::size_t i) {
    const std::uint64_t number = first + i;
    const std::uint64_t place = (number >> 16) % 2 * (kScaledBlock - 1);
    return number % kScaledBlock == place ? number >> 17 : number;
  });
}

}  // namespace ulpgate
