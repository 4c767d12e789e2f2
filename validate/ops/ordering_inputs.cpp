#include "validate/ops/ordering_inputs.h"

#include "core/text.h"
#include "validate/edges.h"
#include "validate/numbers/random.h"
#include "validate/ops/ordering_judges.h"
#include "validate/ops/uneven_inputs.h"

namespace ulpgate {

std::vector<std::string> ordering_families() {
  return {"normal", "bits", "few", "cluster", "sorted", "reversed", "subnormal", "specials"};
}

Array generate_ordering_input(const std::string& family, Dtype dtype, std::size_t n,
                              std::uint64_t seed) {
  const FloatFormat format = format_of(dtype);
  const auto normal = [&](Random& random) { return format.from_double(random.normal()); };
  const auto fill = [&](auto draw) { return Array::draw(dtype, n, seed, draw); };

  if (family == "bits") return fill([](Random& random) { return random.bits(); });
  if (family == "few") {
    std::vector<std::uint64_t> values;
    for (Random random(seed); values.size() < 16;) add_once(values, normal(random));
    return fill([&](Random& random) { return random.pick(values); });
  }
  if (family == "cluster") {
    const std::uint64_t one = format.from_double(1);
    const std::uint64_t band = std::uint64_t{1} << (format.fraction_bits * 2 / 3);
    return fill([&](Random& random) {
      return random.below(100) == 0 ? format.from_double(1000 * random.normal())
                                    : one + random.below(band);
    });
  }
  if (family == "subnormal") {
    const std::uint64_t sign_and_fraction = format.sign_bit() | (format.smallest_normal() - 1);
    return fill([&](Random& random) { return random.bits() & sign_and_fraction; });
  }
  if (family == "specials") {
    const std::vector<std::uint64_t> specials = special_values(format);
    return fill([&](Random& random) {
      return random.below(4) == 0 ? random.pick(specials) : normal(random);
    });
  }
  if (family == "normal") return fill(normal);
  const Direction direction = family == "sorted" ? Direction::asc : Direction::desc;
  return sorted_values(fill(normal).view(), {Order::total, direction});
}

std::vector<Array> ordering_corpus(Dtype dtype) {
  const FloatFormat format = format_of(dtype);
  const std::vector<std::uint64_t> specials = special_values(format);
  Random random(kCorpusSeed);
  std::vector<Array> arrays = specials_in_every_position(
      dtype, specials, [&] { return format.from_double(random.normal()); });

  for (const std::uint64_t a : specials) {
    for (const std::uint64_t b : specials) arrays.push_back(Array::of(dtype, {a, b}));
  }

  const auto add_drawn_from = [&](const std::vector<std::uint64_t>& values, std::size_t n) {
    arrays.push_back(Array::generate(dtype, n, [&](std::size_t) { return random.pick(values); }));
  };
  const std::vector<std::string> families = ordering_families();
  const auto add_family = [&](const std::string& family, std::size_t n) {
    arrays.push_back(generate_ordering_input(family, dtype, n, random.bits()));
  };
  const std::uint64_t sign = format.sign_bit();
  for (const std::size_t n : corpus_lengths()) {
    add_family("specials", n);
    if (n > 1100) continue;
    add_family("bits", n);
    add_family(random.pick(families), n);
    add_drawn_from(specials, n);
    // Long runs of ties whose members can be told apart.
    add_drawn_from({0, sign}, n);
    add_drawn_from({0, sign, 1, 2, 3, sign | 1}, n);
    add_drawn_from({format.quiet_nan(), format.quiet_nan() + 1, format.quiet_nan() | sign}, n);
  }

  // Sorts that adapt to their data take other paths on these, and only when they are long.
  for (const std::string& family : families) add_family(family, 32768 + 77);
  for (UnevenInput& input : uneven_inputs(dtype, 32768 + 77)) arrays.push_back(std::move(input.x));
  if (size_of(dtype) == 2) arrays.push_back(every_pattern(dtype));
  return arrays;
}

}  // namespace ulpgate
