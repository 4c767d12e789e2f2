#include "validate/ops/ordering_inputs.h"

#include "core/text.h"
#include "validate/edges.h"
#include "validate/numbers/normal_array.h"
#include "validate/numbers/rank.h"
#include "validate/ops/bit_rules.h"
#include "validate/ops/long_inputs.h"
#include "validate/ops/ordering_judges.h"
#include "validate/ops/uneven_inputs.h"

namespace ulpgate {

std::vector<std::string> ordering_families() {
  return {"normal",    "bits",     "few",    "cluster", "sorted",   "reversed",
          "subnormal", "specials", "sparse", "zipf",    "repeated", "widened"};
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
  if (family == "sparse")
    return fill([&](Random& random) { return random.below(10) == 0 ? normal(random) : 0; });
  if (family == "zipf") {
    constexpr std::uint64_t kGreatest = std::uint64_t{1} << 32;
    return fill([&](Random& random) {
      const std::uint64_t count = kGreatest / (1 + random.below(kGreatest));
      return format.from_double(static_cast<double>(count));
    });
  }
  if (family == "repeated") {
    return fill([&](Random& random) {
      Random of_value(scramble(seed) + random.below(std::max<std::size_t>(2, n / 64)));
      return normal(of_value);
    });
  }
  if (family == "widened") {
    return draw_normals(dtype, n, seed, [format, narrow = format_of(Dtype::bf16)](double value) {
      return format.from_double(narrow.to_double(narrow.from_double(value)));
    });
  }
  Array x =
      draw_normals(dtype, n, seed, [format](double value) { return format.from_double(value); });
  if (family == "normal") return x;
  const Direction direction = family == "sorted" ? Direction::asc : Direction::desc;
  return sorted_values(x.view(), {Order::total, direction});
}

std::vector<Array> ordering_corpus(Dtype dtype) {
  const FloatFormat format = format_of(dtype);
  const std::vector<std::uint64_t> specials = special_values(format);
  Random random(kCorpusSeed);
  const Ordinary ordinary(format);
  std::vector<Array> arrays = specials_in_every_position(dtype, specials, dense_lengths(),
                                                         [&] { return ordinary(random.bits()); });

  for (const std::uint64_t a : specials) {
    for (const std::uint64_t b : specials) arrays.push_back(Array::of(dtype, {a, b}));
  }
  // One order is enough, since a pair that is in order for one direction is not for the other.
  for (const auto [a, b] : key_neighbours(format)) arrays.push_back(Array::of(dtype, {b, a}));
  std::vector<std::uint64_t> keys = key_values(format).all;
  random.shuffle(keys);
  arrays.push_back(Array::of(dtype, keys));

  const auto add_drawn_from = [&](const std::vector<std::uint64_t>& values, std::size_t n) {
    arrays.push_back(Array::generate(dtype, n, [&](std::size_t) { return random.pick(values); }));
  };
  const std::vector<std::string> families = ordering_families();
  const auto add_family = [&](const std::string& family, std::size_t n) {
    arrays.push_back(generate_ordering_input(family, dtype, n, random.bits()));
  };
  const std::uint64_t sign = format.sign_bit();
  for (const std::size_t n : corpus_lengths()) {
    arrays.push_back(Array::generate(dtype, n, [&](std::size_t) {
      if (random.below(2) == 0) return ordinary(random.bits());
      return random.pick(random.below(2) == 0 ? specials : keys);
    }));
    if (n > 1100) continue;
    add_family("bits", n);
    add_family(random.pick(families), n);
    add_drawn_from(specials, n);
    // Long runs of ties whose members can be told apart.
    add_drawn_from({0, sign}, n);
    add_drawn_from({0, sign, 1, 2, 3, sign | 1}, n);
    add_drawn_from({format.quiet_nan(), format.quiet_nan() + 1, format.quiet_nan() | sign}, n);
  }

  // A sort that looks for sorted input must look at every pair of neighbours. These are so low
  // that whatever it may read beyond their ends does not give the disorder away.
  const auto add_swapped = [&](std::size_t n, std::size_t low, bool falls) {
    arrays.push_back(Array::generate(dtype, n, [&](std::size_t i) {
      const std::size_t place = i == low || i == low + 1 ? 2 * low + 1 - i : i;
      return sign | (format.infinity() - 1 - (falls ? n - place : place));
    }));
  };
  for (std::size_t low = 0; low < 66; ++low) add_swapped(67, low, false);
  for (const bool falls : {false, true}) {
    for (const std::size_t low : {0U, 255U, 511U, 512U, 599U}) add_swapped(601, low, falls);
  }

  // Sorts that adapt to their data take other paths on these, and only when they are long.
  for (const std::string& family : families) {
    if (family != "specials") add_family(family, 32768 + 77);
  }
  for (UnevenInput& input : uneven_inputs(dtype, 32768 + 77)) arrays.push_back(std::move(input.x));
  // More than 2^16 of one pattern, and among them -0, which may tie with it, and a few others.
  arrays.push_back(Array::generate(dtype, kLongRun + kLongRun / 32, [&](std::size_t i) {
    if (i % 64 != 0) return std::uint64_t{0};
    return i % 128 == 0 ? random.pick(specials) : sign;
  }));
  if (size_of(dtype) == 2) arrays.push_back(every_pattern(dtype));
  return arrays;
}

Array mixed_keys(Dtype dtype, std::size_t n) {
  const FloatFormat format = format_of(dtype);
  const std::vector<std::uint64_t> specials = special_values(format);
  const std::vector<std::uint64_t> keys = key_values(format).all;
  constexpr std::size_t kPicks = 4096;
  std::vector<std::uint64_t> table(kPicks);
  for (std::size_t i = 0; i < kPicks; ++i) {
    table[i] = i % 2 == 0 ? specials[i / 2 % specials.size()] : keys[i / 2 % keys.size()];
  }
  Array x =
      Array::tabulate(dtype, n, [from = table.data(), ordinary = Ordinary(format)](std::size_t i) {
        const std::uint64_t bits = scramble(i + kCorpusSeed);
        const std::uint64_t other = bits * 0x9e37'79b9'7f4a'7c15;
        // An index, since a branch would be mispredicted.
        const std::array choices{i % 8 == 0 ? other : ordinary(other), from[bits % kPicks]};
        return choices[static_cast<std::size_t>(is_unusual(i, bits))];
      });
  put_at_ends_and_seams(x, specials);
  return x;
}

Array two_staircases(Dtype dtype, std::size_t n, Ordering ordering) {
  const FloatFormat format = format_of(dtype);
  std::vector<std::uint64_t> steps = special_values(format);
  std::stable_sort(steps.begin(), steps.end(), [&](std::uint64_t a, std::uint64_t b) {
    return rank_of(format, a, ordering) < rank_of(format, b, ordering);
  });
  // The other steps take at most an eighth, so that each thread's share of the run is long too.
  const std::size_t width = std::min(n / 8, n - std::min(n, kLongRun)) / (2 * steps.size());
  const auto lower =
      static_cast<std::size_t>(std::find(steps.begin(), steps.end(), 0) - steps.begin());
  const std::size_t upper = steps.size() - 1 - lower;
  return Array::tabulate(dtype, n, [=, step = steps.data()](std::size_t i) -> std::uint64_t {
    const std::size_t before = i < n / 2 ? i : i - n / 2;
    const std::size_t after = (i < n / 2 ? n / 2 : n) - 1 - i;
    if (before < lower * width) return step[before / width];
    return after < upper * width ? step[lower + upper - after / width] : 0;
  });
}

}  // namespace ulpgate
