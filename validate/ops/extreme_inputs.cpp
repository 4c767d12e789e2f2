#include "validate/ops/extreme_inputs.h"

#include "validate/edges.h"
#include "validate/numbers/rank.h"
#include "validate/ops/bit_rules.h"
#include "validate/ops/long_inputs.h"
#include "validate/ops/ordering_inputs.h"

namespace ulpgate {
namespace {

std::uint64_t losing_sign_of(FloatFormat format, Direction direction) {
  return direction == Direction::asc ? format.sign_bit() : 0;
}

// A sort's corpus nearly always has its extreme near the start, where a NaN soon turns up. These
// hold one of two rivals far in, and the other after it, among values that lose to both.
void add_late_rivals(Dtype dtype, Direction direction, std::vector<Array>& arrays) {
  const FloatFormat format = format_of(dtype);
  const std::vector<std::uint64_t> specials = special_values(format);
  const std::uint64_t losing_sign = losing_sign_of(format, direction);
  const std::uint64_t two = format.from_double(2);
  Random random(kCorpusSeed);
  for (const std::size_t n : corpus_lengths()) {
    if (n < 2) continue;
    const std::uint64_t zero = random.bits() & format.sign_bit();
    const std::uint64_t special = random.pick(specials);
    const std::array<std::array<std::uint64_t, 2>, 4> rivals{{
        {special, special},
        {zero, zero ^ format.sign_bit()},
        {zero, 1 | (losing_sign ^ format.sign_bit())},
        {random.pick(specials), random.pick(specials)},
    }};
    for (const auto& pair : rivals) {
      const std::size_t second = random.below(2) == 0 ? n - 1 : 1 + random.below(n - 1);
      const std::size_t first = random.below(second);
      arrays.push_back(Array::generate(dtype, n, [&](std::size_t i) {
        if (i == first || i == second) return pair[i == first ? 0 : 1];
        return losing_sign | (two + random.below(format.smallest_normal()));
      }));
    }
  }
}

// One key neighbour wins among copies of the other: in a vector body, and as the whole tail.
void add_key_rivals(Dtype dtype, Direction direction, std::vector<Array>& arrays) {
  const FloatFormat format = format_of(dtype);
  Random random(kCorpusSeed);
  for (OperandPair pair : key_neighbours(format)) {
    const Ordering ordering{Order::total, direction};
    if (rank_of(format, pair.x, ordering) > rank_of(format, pair.y, ordering)) {
      std::swap(pair.x, pair.y);
    }
    // The sorts' corpus has the greater bits first.
    if (pair.x < pair.y) arrays.push_back(Array::of(dtype, {pair.x, pair.y}));
    const std::size_t place = 1 + random.below(63);
    arrays.push_back(Array::generate(dtype, kLongestDense,
                                     [&](std::size_t i) { return i == place ? pair.y : pair.x; }));
  }
}

}  // namespace

std::vector<Array> extreme_corpus(Dtype dtype, Direction direction) {
  std::vector<Array> arrays = ordering_corpus(dtype);
  std::erase_if(arrays, [](const Array& x) { return x.size() == 0; });
  add_late_rivals(dtype, direction, arrays);
  add_key_rivals(dtype, direction, arrays);
  arrays.push_back(winning_run(dtype, kLongRun + 1000, {Order::total, direction}));
  return arrays;
}

Array late_specials(Dtype dtype, std::size_t n, Ordering ordering) {
  const FloatFormat format = format_of(dtype);
  const std::vector<std::uint64_t> specials = special_values(format);
  Array x = mixed_keys(dtype, n);
  const std::size_t early = std::min(n / 8 * 5, n - std::min(n, 2 * specials.size()));
  const std::uint64_t last =
      format.magnitude_bits() | (losing_sign_of(format, ordering.direction) ^ format.sign_bit());
  with_format_of(dtype, [&]<FloatFormat kFormat> {
    const ArrayView view = x.view();
    std::byte* const data = x.bytes.data();
    const bool nans_win = ordering.order == Order::numeric;
    for_each_block(early, [=](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        std::uint64_t bits = view.at<kFormat.width()>(i);
        const bool wins = nans_win ? kFormat.is_nan(bits) : bits == last;
        bits ^= kFormat.smallest_normal() * static_cast<std::uint64_t>(wins);
        std::memcpy(data + i * kFormat.width(), &bits, kFormat.width());
      }
    });
  });
  return x;
}

Array last_by_an_ulp(Dtype dtype, std::size_t n, Ordering ordering) {
  const FloatFormat format = format_of(dtype);
  const std::uint64_t second = format.from_double(ordering.direction == Direction::asc ? 10 : -10);
  return Array::tabulate(dtype, n, [=, ordinary = Ordinary(format)](std::size_t i) {
    if (i == n - 1) return second + 1;
    return i % 1024 == 0 ? second : ordinary(scramble(i));
  });
}

Array winning_run(Dtype dtype, std::size_t n, Ordering ordering) {
  const FloatFormat format = format_of(dtype);
  const std::uint64_t losing = losing_sign_of(format, ordering.direction);
  const std::size_t first = std::min(n / 3, n - std::min(n, kLongRun));
  // Where zeros tie, the first has the sign that would lose if they did not.
  const std::uint64_t flips = ordering.order == Order::numeric ? format.sign_bit() : 0;
  return Array::tabulate(dtype, n, [=](std::size_t i) {
    if (i < first) return losing | (1 + i % 4);
    return losing ^ ((i - first) % 2 == 0 ? 0 : flips);
  });
}

}  // namespace ulpgate
