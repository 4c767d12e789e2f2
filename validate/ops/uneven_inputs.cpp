#include "validate/ops/uneven_inputs.h"

#include "validate/edges.h"

namespace ulpgate {

std::vector<UnevenInput> uneven_inputs(Dtype dtype, std::size_t n) {
  const FloatFormat format = format_of(dtype);
  const std::uint64_t width = 8 * size_of(dtype);
  const std::uint64_t one = format.from_double(1);
  const auto ramp = [&](std::size_t i) {
    return static_cast<std::uint64_t>(__uint128_t{format.infinity()} * i / n);
  };
  Random random(kCorpusSeed);
  std::vector<UnevenInput> inputs;
  const auto add = [&](const char* name, auto element) {
    inputs.push_back({name, Array::generate(dtype, n, element)});
  };

  add("clusters within clusters",
      [&](std::size_t) { return one ^ (random.bits() >> (63 - random.below(width))); });
  add("scattered values, 24 of each", [&](std::size_t) { return scramble(random.below(n / 24)); });
  add("half one value, half any",
      [&](std::size_t) { return random.below(2) == 0 ? one : random.bits(); });
  add("two values of high bits, any low ones",
      [&](std::size_t) { return one + random.below(2) * format.sign_bit() + random.below(1000); });
  add("few values but for the last",
      [&](std::size_t i) { return i + 200 < n ? one + i % 3 : random.bits(); });
  add("sorted but for one pair",
      [&](std::size_t i) { return ramp(i / 512 == n / 1024 ? i - 300 : i); });
  add("a long tail behind values that repeat", [&](std::size_t i) {
    return random.below(40) < (i < n / 2 ? 1U : 15U) ? random.bits() : scramble(random.below(100));
  });
  add("sorted but for two neighbours",
      [&](std::size_t i) { return ramp(i / 2 == n / 3 ? i ^ 1 : i); });
  // Long runs at both ends, short ones beside them, and between those a few lone pairs.
  std::size_t step = n;
  add("reversed, with ties", [&](std::size_t i) {
    const std::size_t to_end = std::min(i, n - i);
    const bool ties = to_end < n / 16 || (to_end < n / 4 ? random.below(2) == 0 : i % 1537 == 0);
    return ramp(step -= ties && i > 0 ? 0 : 1);
  });
  return inputs;
}

}  // namespace ulpgate
