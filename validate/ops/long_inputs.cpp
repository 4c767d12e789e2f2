#include "validate/ops/long_inputs.h"

#include "validate/edges.h"

namespace ulpgate {

void put_at_ends_and_seams(Array& x, const std::vector<std::uint64_t>& specials,
                           std::size_t operand) {
  const std::size_t n = x.size();
  const std::size_t count = specials.size();
  const auto put_around = [&](std::size_t place, std::size_t reach) {
    for (std::size_t i = place - std::min(place, reach); i < std::min(n, place + reach); ++i) {
      // Each round has every special value, and pairs them with others in the next operand.
      const std::uint64_t bits = specials[(i + operand * (i / count + 7)) % count];
      std::memcpy(&x.bytes[i * size_of(x.dtype)], &bits, size_of(part_of(x.dtype)));
    }
  };
  put_around(0, 2 * count);
  put_around(n, 2 * count);
  // A seam may be rounded to a cache line or a vector. The seams take at most a sixth of `x`.
  constexpr std::size_t kReach = 128;
  constexpr std::size_t kMostThreads = 64;
  for (std::size_t parts = 2; parts <= kMostThreads && 6 * kReach * parts * parts <= n; ++parts) {
    for (std::size_t k = 1; k < parts; ++k) put_around(n * k / parts, kReach);
  }
}

Array long_operand(Dtype dtype, std::size_t n, const Ingredients& ingredients,
                   std::size_t operand) {
  // Picks from a table take no branch. Its first half is ordinary.
  constexpr std::size_t kHalf = 4096;
  std::vector<std::uint64_t> table(2 * kHalf);
  Random shared(kCorpusSeed);
  Random own(kCorpusSeed + 1 + operand);
  for (std::size_t i = 0; i < kHalf; ++i) {
    table[i] = ingredients.ordinary(own);
    table[kHalf + i] = i % 2 == 0 ? own.pick(ingredients.specials) : shared.pick(ingredients.hard);
  }
  const auto pick = [from = table.data()](std::size_t i) {
    const std::uint64_t bits = scramble(i + kCorpusSeed);
    return from[bits % kHalf + kHalf * static_cast<std::size_t>(is_unusual(i, bits))];
  };
  Array x = Array::from_parts(dtype, Array::tabulate(part_of(dtype), n * parts_in(dtype), pick));
  put_at_ends_and_seams(x, ingredients.specials, operand);
  return x;
}

Instance instance_at(const Problem& problem, std::vector<Array> inputs) {
  return {{.op = problem.op, .types = problem.types, .settings = problem.settings, .n = problem.n},
          std::move(inputs)};
}

}  // namespace ulpgate
